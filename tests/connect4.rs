//! The example of an outside game, run as its users would run it.
//!
//! Cargo gives a test no path to an example. So this program holds the example, and becomes it when it is started
//! with `AS_EXAMPLE` set, as the engines of a match are too.

#[path = "../examples/connect4.rs"]
mod example;

use std::io::Write;
use std::path::Path;
use std::process::{Command, ExitCode, Output, Stdio};

use libtest_mimic::{Arguments, Trial};
use serde_json::Value;
use tempfile::{TempDir, tempdir};

const AS_EXAMPLE: &str = "PLYFORGE_TEST_AS_EXAMPLE";

fn main() -> ExitCode {
    macro_rules! trials {
        ($($test:ident),*) => {
            vec![$(Trial::test(stringify!($test), || {
                $test();
                Ok(())
            })),*]
        };
    }
    if std::env::var_os(AS_EXAMPLE).is_some() {
        return example::main().unwrap();
    }
    let trials = trials![
        perft_gives_the_known_counts,
        every_searcher_finds_a_forced_win_on_any_number_of_threads,
        solve_agrees_with_plain_minimax,
        bench_repeats_on_both_processor_levels,
        a_bad_position_is_refused_with_its_cause,
        help_lists_the_commands_of_the_engine_and_the_tools,
        a_match_starts_this_program_and_can_be_reviewed,
        selfplay_feeds_the_gradient_tuner,
        the_genetic_tuner_writes_weights,
        spsa_writes_parameters,
        a_stored_run_gives_its_scores_and_goes_on,
        learn_makes_a_player_from_the_board_that_beats_a_random_mover
    ];
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn command(folder: &Path, line: &str) -> Command {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.env(AS_EXAMPLE, "").current_dir(folder).args(shlex::split(line).unwrap());
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn printed(output: Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn run_in(folder: &TempDir, line: &str) -> String {
    printed(command(folder.path(), line).output().unwrap())
}

fn run(line: &str) -> String {
    run_in(&tempdir().unwrap(), line)
}

fn speak(input: &str) -> String {
    let mut child = command(Path::new("."), "").spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    printed(child.wait_with_output().unwrap())
}

/// The text of a tuner's file, which the engine must take and play with.
fn tuned_file(folder: &TempDir) -> String {
    let path = folder.path().join("fit/weights.txt");
    let replies = speak(&format!("setoption name EvalFile value {}\ngo depth 3\n", path.display()));
    assert!(!replies.contains("error") && replies.contains("bestmove"), "{replies}");
    std::fs::read_to_string(path).unwrap()
}

fn number(file: &str, name: &str) -> f64 {
    file.lines().find_map(|line| line.strip_prefix(name)?.trim().parse().ok()).expect(file)
}

fn perft_gives_the_known_counts() {
    // The first columns fill up at 7 moves, and the first games end before 8.
    for (depth, count) in [(1, 7), (6, 117_649), (7, 823_536), (8, 5_673_234)] {
        let counts = run(&format!("perft --game connect4 --depth {depth}"));
        assert!(counts.ends_with(&format!("Nodes searched: {count}\n")), "{counts}");
    }
}

fn every_searcher_finds_a_forced_win_on_any_number_of_threads() {
    for threads in [1, 3] {
        let search = |searcher: &str, moves: &str| {
            let options = format!("setoption name Threads value {threads}\nsetoption name Search value {searcher}");
            let replies = speak(&format!("{options}\nposition startpos moves {moves}\ngo nodes 50000\n"));
            assert!(!replies.contains("error"), "{replies}");
            (replies.trim_end().rsplit(' ').next().unwrap().to_owned(), replies.contains("exact win"))
        };
        // Only `e` makes three in a row with both ends open.
        for searcher in ["auto", "alphabeta", "mcts", "maxn", "bestreply", "minimax"] {
            let (best, is_proven) = search(searcher, "f f d d");
            // Max^n assumes how the others choose, so it calls nothing proven.
            assert_eq!((&*best, is_proven), ("e", searcher != "maxn"), "{searcher} on {threads}");
        }
        assert_eq!(search("greedy", "g a g a g a"), ("g".to_owned(), true));
        assert!("bcdefg".contains(&search("random", "a a a a a a").0));
    }
}

/// The values come from a separate program that prunes nothing.
fn solve_agrees_with_plain_minimax() {
    for (fen, values) in [
        ("xo...../oxx.o../xooox../oxxxo../oooxox./xxxoxox", "c draw,d draw,e draw,f win 11,g draw,value win 11"),
        ("o..x.../x..o.../x..o.xo/oxxxoox/oxoxxox/oooxxox", "b draw,c loss 2,e loss 2,f loss 2,g loss 2,value draw"),
        (".ox..x./.xx..o./xoo.xx./oox.ooo/xox.oox/oxx.xxo", "a loss 2,d loss 10,e loss 2,g loss 2,value loss 10"),
    ] {
        let solution = run(&format!("solve --game connect4 --fen {fen}"));
        let mut lines: Vec<_> = solution.lines().collect();
        lines.sort_unstable();
        assert_eq!(lines.join(","), values);
    }
}

fn bench_repeats_on_both_processor_levels() {
    let signature = |bench: String| bench.split(' ').skip_while(|&word| word != "signature").nth(1).unwrap().to_owned();
    let portable = command(Path::new("."), "bench").env("PLYFORGE_CPU", "portable").output().unwrap();
    assert_eq!(signature(printed(portable)), signature(run("bench")));
}

fn a_bad_position_is_refused_with_its_cause() {
    let board = |rows: &str| format!("fen {}{rows}", "......./".repeat(5 - rows.matches('/').count()));
    for (position, cause) in [
        ("fen xo".to_owned(), "six rows"),
        (board("xo?...."), "six rows"),
        (board("x....../.o....."), "hangs in the air"),
        (board("xx....."), "as many discs"),
        (board("oooo.../xxxx..."), "already won"),
        ("startpos moves a a a a a a A".to_owned(), "move 7, 'A': it is not a legal move"),
    ] {
        let replies = speak(&format!("position {position}\n"));
        assert!(replies.starts_with("info string error: ") && replies.contains(cause), "{position}: {replies}");
    }
}

fn help_lists_the_commands_of_the_engine_and_the_tools() {
    let help = run("--help");
    assert!(["perft", "solve", "match", "tune", "gui"].iter().all(|name| help.contains(&format!("  {name} "))));
}

fn a_match_starts_this_program_and_can_be_reviewed() {
    let folder = tempdir().unwrap();
    let engines = "--engine name=Max --engine 'name=Random option.Level=random' --each option.Hash=1";
    let summary = run_in(&folder, &format!("match --game connect4 {engines} --nodes 3000 --games 6 --out m --json"));
    let summary: Value = serde_json::from_str(&summary).unwrap();
    assert_eq!((&summary["wins"], &summary["endings"]["by the rules"]), (&6.into(), &6.into()), "{summary}");
    let review: Value = serde_json::from_str(&run_in(&folder, "analyze m --number 1 --movetime 1 --json")).unwrap();
    assert!(review["moves"].as_array().unwrap().len() >= 7, "{review}");
}

fn selfplay_feeds_the_gradient_tuner() {
    let folder = tempdir().unwrap();
    run_in(&folder, "selfplay --game connect4 --games 200 --player nodes=200 --noise 0.05 --out games");
    let zero = "plyforge-weights 1\ngame connect4\neval tuned\ngood_threats 0\nend";
    std::fs::write(folder.path().join("zero.txt"), zero).unwrap();
    run_in(&folder, "tune gradient --data games --from zero.txt --out fit");
    let file = tuned_file(&folder);
    assert!(number(&file, "good_threats") > 10.0, "{file}");
    assert!(number(&file, "from_centre_0") > number(&file, "from_centre_3"), "{file}");
}

fn the_genetic_tuner_writes_weights() {
    let folder = tempdir().unwrap();
    let report = run_in(&folder, "tune genetic --game connect4 --generations 3 --population 6 --games 10 --out fit");
    let file = tuned_file(&folder);
    assert!(report.starts_with("generation 3: ") && number(&file, "from_centre_3") >= 0.0, "{report}{file}");
}

fn spsa_writes_parameters() {
    let folder = tempdir().unwrap();
    run_in(&folder, "tune spsa --game connect4 --iterations 8 --games 4 --player nodes=500 --rate 1 --out fit");
    let file = tuned_file(&folder);
    let parameters = ["aspiration", "reduction", "reduction_base"].map(|name| number(&file, &format!("search.{name}")));
    assert_ne!(parameters.map(|value| value as i32), [40, 45, 40], "{file}");
}

fn learn_makes_a_player_from_the_board_that_beats_a_random_mover() {
    let folder = tempdir().unwrap();
    assert!(run_in(&folder, "learn --game connect4 --minutes 0.05 --from scratch --out run").contains("round 1,"));
    // One turn deep, so that it is the network that plays.
    let engines = "--engine 'name=learned option.EvalFile=run/best.player' --engine 'name=random option.Level=random'";
    let summary = run_in(&folder, &format!("match --game connect4 --depth 1 --games 100 --json --out games {engines}"));
    let summary: Value = serde_json::from_str(&summary).unwrap();
    assert!(summary["engines"][0]["wins"].as_u64().unwrap() >= 70, "{summary}");
    assert!(run_in(&folder, "player --game connect4 --option EvalFile=run/best.player").starts_with("Eval nnue\n"));
}

/// A network is of use only with the inputs that it was trained on, so the score must never change.
fn a_stored_run_gives_its_scores_and_goes_on() {
    let (folder, sample) = (tempdir().unwrap(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/learn-1"));
    let player = sample.join("best.player");
    let answer =
        speak(&format!("setoption name EvalFile value {}\nposition startpos moves d d c\neval\n", player.display()));
    assert_eq!(answer.trim(), "Eval nnue gives -6 cp for seat 2.");
    for name in ["best.player", "learn.json"] {
        std::fs::copy(sample.join(name), folder.path().join(name)).unwrap();
    }
    assert!(run_in(&folder, "learn --minutes 0.04 --resume --out .").starts_with("round 5,"));
}
