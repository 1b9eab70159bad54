//! What transcripts cannot show: the end of input, exit codes, raw bytes, files and the command line.

mod support;

use support::{engine, finish, lines};

fn session(input: impl AsRef<[u8]>) -> Vec<String> {
    lines(&finish(engine(&[]), input.as_ref()))
}

/// The first word of each line that is not a search's progress, with errors as `error`.
fn kinds(input: impl AsRef<[u8]>) -> String {
    let replies = session(input);
    let shown = replies.iter().filter(|line| !line.starts_with("info depth"));
    let kinds = shown
        .map(|line| if line.starts_with("info string error: ") { "error" } else { line.split(' ').next().unwrap() });
    kinds.collect::<Vec<_>>().join(" ")
}

#[test]
fn waiting_work_is_finished_at_the_end_of_input_and_dropped_by_quit() {
    for (input, expected) in [
        ("go depth 3\nmoves e4\nquery turn\ngo depth 2", "bestmove response bestmove"),
        ("go infinite\ngo ponder depth 1\ngo", "bestmove bestmove bestmove"),
        ("go movetime 600000\ngo nodes 9999999999\nstop\n", "bestmove bestmove"),
        ("go movetime 600000\ngo ponder depth 1\nisready\nquery turn\nquit\nisready", "readyok bestmove"),
        (
            "go infinite\nquery turn\nnonsense\nsetoption name Seed value 1\nquery turn",
            "response error bestmove response",
        ),
        (
            "go infinite\nmoves zz\nquery turn\nstop\nsetoption name Hash value 0\nisready",
            "error response bestmove error readyok",
        ),
        ("go perft 12\nstop\nquery turn", "response"),
    ] {
        assert_eq!(kinds(input), expected, "{input}");
    }
}

#[test]
fn a_bad_go_is_reported_once_and_still_answered() {
    for arguments in ["depth", "depth x nodes y", "fast", "p2time 600000", "searchmoves a1", "movetime 1.5 depth 1"] {
        assert_eq!(
            kinds(format!("go {arguments}\nsetoption name Seed value 1\nquery turn")),
            "error bestmove response"
        );
    }
    assert_eq!(kinds("setoption name Eval value area\ngo depth 1"), "error bestmove");
}

#[test]
fn any_bytes_are_survived() {
    assert_eq!(
        kinds(
            b"\xEF\xBB\xBFisready\r\n\n# note\n\xFF\xFE\0\n\tQuery  TURN # why\r\nsetoption name Seed value 1 #why\n"
        ),
        "readyok error response"
    );
    assert_eq!(kinds(format!("moves{}\nisready", " e4".repeat(400_000))), "error readyok");
}

#[test]
fn what_cannot_be_had_is_refused() {
    assert_eq!(
        kinds("setoption name Hash value 1048576\nsetoption name Threads value 257\ngo depth 2"),
        "error error bestmove"
    );
}

#[test]
fn a_weights_file_changes_the_evaluation_of_its_own_game_only() {
    let set = concat!("setoption name EvalFile value ", env!("CARGO_MANIFEST_DIR"), "/tests/data/weights-1.txt\n");
    let play = "setoption name Game value baghchal\nmoves c3 a5-b5 c5 b5xd5\neval";
    assert_eq!(session(format!("{set}{play}")).last().unwrap(), "Eval classic gives -300 cp for seat 1.");
    assert_eq!(kinds(format!("{set}go depth 1")), "error bestmove");
    let replies = session(format!("{set}setoption name EvalFile value Cargo.toml\n{play}"));
    assert!(replies[0].contains("not a weights file") && replies.last().unwrap().contains("-300 cp"), "{replies:?}");
}

#[test]
fn a_closed_output_ends_the_engine_with_a_message() {
    let mut command = engine(&[]);
    command.stdout(std::io::pipe().unwrap().1);
    let output = finish(command, b"go infinite\n");
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).starts_with("error: cannot write"));
}

/// A change to a search or an evaluation changes these. `plyforge bench` prints the new ones.
#[test]
fn bench_has_the_recorded_signature_on_every_processor_level() {
    let signatures = |level: &str| {
        let mut command = engine(&["bench"]);
        command.env("PLYFORGE_CPU", level);
        let printed = lines(&finish(command, b""));
        let (total, games) = printed.split_last().unwrap();
        assert!(matches!(total.split(' ').collect::<Vec<_>>()[..], [_, "nodes", _, "nps"]), "{total}");
        assert!(level != "portable" || games.iter().all(|line| line.ends_with("on portable")));
        let fixed_words = |line: &String| [0, 1, 6].map(|index| line.split(' ').nth(index).unwrap()).join(" ");
        games.iter().map(fixed_words).collect::<Vec<_>>()
    };
    let (portable, best) = std::thread::scope(|scope| {
        let (portable, best) = (scope.spawn(|| signatures("portable")), signatures("best"));
        (portable.join().unwrap(), best)
    });
    assert_eq!(portable, best);
    assert_eq!(portable, signatures("avx2"));
    for recorded in include_str!("data/bench.txt").lines() {
        assert!(best.iter().any(|line| line == recorded), "{recorded} is not among {best:?}");
    }
}

#[test]
fn perft_and_solve_take_a_position() {
    let run = |arguments: &[&str]| lines(&finish(engine(arguments), b""));
    let counted = run(&["perft", "--game", "baghchal", "--moves", "c3", "a1-b1", "--depth", "1", "--no-bulk"]);
    assert_eq!((counted.len(), counted.last().unwrap().as_str()), (21, "Nodes searched: 20"));
    let won = "WW2/7/8/9/2wwWww3/1bbwbb3/10/9/8/7/BBB1 w move w";
    assert_eq!(run(&["solve", "--game", "yinsh", "--fen", won, "--best"])[0], "value win 3");
    let unfinished = run(&["solve", "--game", "yinsh", "--movetime", "20"]);
    assert!(unfinished.len() == 86 && unfinished.iter().all(|line| line.ends_with(" unknown")));
}

#[test]
fn a_bad_command_line_fails_with_its_cause() {
    for (arguments, cause) in [
        (&["--game", "chess"][..], "unknown game 'chess'"),
        (&["perft", "--game", "yinsh:rows=0", "--depth", "1"], "rows must be from 1 to 3"),
        (&["perft", "--game", "yinsh", "--depth", "1", "--moves", "e4", "e4"], "move 2, 'e4': e4 is not free"),
        (&["solve", "--game", "annexation:players=3"], "two seats"),
    ] {
        let output = finish(engine(arguments), b"");
        assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains(cause), "{output:?}");
    }
}
