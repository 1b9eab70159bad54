//! Games as people have them, through `convert`.

#![cfg(feature = "tools")]

mod matches_support;

use matches_support::{DATA, Run, Scratch};
use serde_json::{Value, json};

const SGF: &str = include_str!("data/games/boardspace.sgf");
/// The same game in the protocol's moves. Black wins it with three rows.
const YINSH: &str = include_str!("data/games/boardspace.txt");
const BAGHCHAL: &str = "d1 e1xc1 b5 a5xc5 b3 a1-b2 a4 e5-d5 e5 c1-c2 c4 c5xc3 b5 d5-d4 d1 b2xb4 d5 b4-a5 d2 c3xe1\n";
const PGN: &str = "1. G54 Bx5553 2. G12 Bx1113 3. G32 B5142 4. G21 B1514 5. G15 B5343 6. G23 Bx1333 7. G12 B1424 \
                   8. G54 Bx4222 9. G14 B2211 10. G44 Bx3355# 0-1\n";

fn convert(file: impl AsRef<[u8]>, arguments: &str) -> Run {
    let scratch = Scratch::new();
    scratch.write("game", file);
    scratch.run(&format!("convert game {arguments}"))
}

#[track_caller]
fn moves(file: impl AsRef<[u8]>) -> String {
    convert(file, "--to moves").succeeds().output
}

fn official() -> String {
    convert(YINSH, "--to native").succeeds().output
}

#[test]
fn every_format_reads_the_same_however_it_was_saved() {
    let sheet = official().replace(' ', "\n");
    for (text, expected) in [(SGF, YINSH), (&sheet, YINSH), (YINSH, YINSH), (PGN, BAGHCHAL), (BAGHCHAL, BAGHCHAL)] {
        let titled =
            format!("\u{FEFF}Клуб (1. Runde), 12/03/2024: Red vs Blue 1-0\n\n{text}").replace('\n', "\r\n\r\n");
        assert_eq!(moves(titled.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()), expected, "{text}");
        assert_eq!(moves(text.to_uppercase().replace(' ', "\t")), expected, "{text}");
        assert_eq!(moves(format!("{text}{text}\nGame 3\n{text}")), expected.repeat(3), "{text}");
    }
    assert_eq!(moves([YINSH, BAGHCHAL, YINSH].concat()), [YINSH, BAGHCHAL, YINSH].concat());
}

#[test]
fn native_is_the_official_notation_or_pgn() {
    let official = official();
    assert!(official.starts_with("1.f6 2.f5 3.e4 "), "{official}");
    assert!(official.ends_with(" 34.d4-a4;xd4-h8xa4 35.g9-g7 36.i8-i10;xe4-i8xe7 37.a3-c5 38.i10-b3;xe6-i10xg5\n"));
    assert_eq!(convert(BAGHCHAL, "--to native").succeeds().output, PGN);
    let from_fen = convert("position fen T3T/5/2G2/5/T3T t 19 0 moves a1-b2 c1", "--to native").succeeds().output;
    assert_eq!(from_fen, "[FEN \"T3T/5/2G2/5/T3T t 19 0 0\"]\n1... B5142 2. G53\n");
    assert_eq!(moves(from_fen), "a1-b2 c1\n");
    convert("c3 g7", "--to native --game twistago").fails_with("twistago has no notation of its own");
}

#[test]
fn yinsh_may_be_written_short_spaced_and_with_remarks() {
    let short = official().replace(";xe4-i8xe7", "; xe7").replace(";xd4-h8xa4", " x d4\u{2013}h8 x a4!?");
    assert_eq!(moves(short.replace(" 12.", " {a\nremark} (12.g7-g8) \nWhite is better\n12. ")), YINSH);
    assert_eq!(moves("Game 2: e3 a5 b5\nNote: e4 was better\nc6"), "e3 a5 b5 c6\n");
    assert_eq!(moves("White\tBlack\n1.e3\t2.a5\n3) b5, 4) c6 / d6"), "e3 a5 b5 c6 d6\n");
}

#[test]
fn old_boardspace_files_blitz_and_changes_of_mind_are_read() {
    let nodes = "P0[Start Black];P1[place br E 6];P1[pick board E 6];P1[drop board E 7];P1[Done]\
                 (;P0[pick wr];P0[drop board F 7];P0[Done];P1[Resign];P1[Done])(;P0[place wr A 2])";
    let record = convert(format!(r#"(;GM[24]SU[Yinsh-blitz]P0[id "A \] (b"]P1[id "C"];{nodes})"#), "--to jsonl").json();
    assert_eq!(record["spec"], "yinsh:rows=1");
    assert_eq!(record["moves"], json!([{"move": "e7", "seat": 1}, {"move": "f7", "seat": 2}]));
    assert_eq!((&record["players"][1]["name"], &record["ending"]["winner"]), (&json!("A ] (b"), &json!(2)));
}

#[test]
fn obx_is_read_as_positions_or_as_moves() {
    let positions = "TXXXT/XXXXX/XXXXX/XXXXX/TXXXT g @20 c0 - #\nTGXXT/XXXXX/XXXXX/XXXXX/TXXXT t @19 c0 mB1 #g1\n\
                     OBX: XXTXT/XXXXX/XXXXX/XXXXX/TXXXT g @19 c1 mA1C1(B1) #t1\n";
    let without_the_start = positions.split_once('\n').unwrap().1;
    for text in [positions, without_the_start, &positions.replace(" @19", "").replace("mB1", "-"), "mB1 mA1C1(B1)"] {
        assert_eq!(moves(text), "b5 a5xc5\n", "{text}");
    }
    assert_eq!(moves(positions.repeat(2)), "b5 a5xc5\n".repeat(2));
    convert(positions.replace("mA1C1(B1)", "mA1A2"), "--to moves").fails_with("line 3: 'ma1a2' does not lead to");
}

#[test]
fn resignations_and_results_end_a_game() {
    for (text, winner, cause) in [
        ("1.e3 2.a5 3.resigns", 2, "resignation"),
        ("1.e3 2.a5\nBlack resigns.", 1, "resignation"),
        ("1. G33 B1112 1-0", 1, "declared"),
        ("[Result \"0-1\"]\n1. G33", 2, "declared"),
    ] {
        let ending = &convert(text, "--to jsonl").succeeds().json()["ending"];
        assert_eq!((&ending["winner"], &ending["cause"]), (&json!(winner), &json!(cause)), "{text}");
    }
    let filler = "[Game \"filler\"]\n[FEN \"rrgb/yrrp/kgpp\"]\n";
    assert_eq!(moves(format!("{filler}red resigns\n")), "red\n");
    convert(format!("{filler}red first\n"), "--to moves").fails_with("line 3");
    assert_eq!(moves("1. G33 B1112 1-0 1. G13 resigns\n1. G31"), "c3 a5-b5\nc5\na3\n");
}

#[test]
fn a_game_that_the_moves_leave_open_must_be_named() {
    convert("c3", "--to moves").fails_with("could be yinsh or baghchal");
    assert_eq!(convert("Bagh-Chal at home\nc3", "--to jsonl").json()["spec"], "baghchal");
    convert("green blue", "--to moves").fails_with("--game");
    let colours = "kgkr/gbpk/kgky 1 0\nG\nblack\nBlue\n";
    assert_eq!(convert(colours, "--to moves --game filler").succeeds().output, "green black blue\n");
    assert_eq!(moves(format!("Game: filler\n{colours}")), "green black blue\n");
    convert(format!("{colours}purpel"), "--to moves --game filler").fails_with("line 5: move 4, 'purpel'");
    convert(SGF, "--to moves --game baghchal").fails_with("not baghchal");
}

#[test]
fn a_fault_is_reported_with_its_place_and_reason() {
    for (text, cause) in [
        (official().replace(" 11.f6-j6", "\n11.f6-g5"), "line 2: move 11, 'f6-g5': f6 and g5 are not on one line"),
        (format!("{PGN}\n{}", PGN.replace("G32", "G53")), "game 2, line 3: move 3, 'g53': c1 is not free"),
        ("e3\na5\ne3\nb5\nc6\nd6".to_owned(), "line 3: move 3, 'e3': e3 is not free"),
        ("c3 a1-a3".to_owned(), "move 2, 'a1-a3': there is no goat to jump over (read as baghchal)"),
        ("1.e3\n2.oops\n3.b5".to_owned(), "line 2: move 2, 'oops'"),
        (YINSH.replace('\n', " a2-a3"), "the game is over"),
        (SGF.replace("br  F 5", "br  F 6"), "line 11: move 2, 'f6': f6 is not free"),
        (SGF.replace("GM[24]", "GM[1]"), "only YINSH"),
        (SGF.replace(')', ""), "cut short"),
        ("Dear diary".to_owned(), "holds no game"),
        ("PK\u{3}\u{4}\0\0".to_owned(), "no text file"),
    ] {
        convert(&text, "--to moves").fails_with(cause);
    }
}

#[test]
fn a_file_past_the_limit_is_refused() {
    let scratch = Scratch::new();
    std::fs::File::create(scratch.path("huge")).unwrap().set_len((16 << 20) + 1).unwrap();
    scratch.run("convert huge --to moves").fails_with("larger than 16 MiB");
}

/// The spec, the start, the moves, the names and the ending, as `data/written.tsv` has them.
fn summary(record: &Value) -> String {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let list = |key: &str, field: &str| {
        record[key].as_array().unwrap().iter().map(|entry| text(&entry[field])).collect::<Vec<_>>()
    };
    let (mut words, names) = (vec![text(&record["spec"])], list("players", "name"));
    words.extend(record["opening"]["fen"].as_str().map(|fen| format!("from {fen}")));
    words.extend(list("moves", "move"));
    words.extend((!names.is_empty()).then(|| format!("[{}]", names.join(", "))));
    if let Some(ending) = record.get("ending") {
        words.extend([text(&ending["cause"]), ending["winner"].to_string().replace("null", "draw")]);
    }
    words.join(" ")
}

fn records(run: &Run) -> impl Iterator<Item = Value> {
    run.output.lines().map(|line| serde_json::from_str(line).unwrap())
}

#[test]
fn all_that_is_written_is_used_or_reported_with_its_line() {
    let mut wrong = Vec::new();
    for (text, expected) in include_str!("data/written.tsv").lines().skip(1).map(|row| row.split_once('\t').unwrap()) {
        let run = convert(text.replace("\\n", "\n"), "--to jsonl");
        let games = records(&run).map(|record| summary(&record)).collect::<Vec<_>>().join(" | ");
        let is_right = match expected.strip_prefix("error: ") {
            Some(cause) => run.status == Some(1) && run.errors.contains(cause),
            None => run.status == Some(0) && games == expected,
        };
        if !is_right {
            wrong.push(format!("{text} gives {games} {}", run.errors));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn files_as_people_write_them_are_read_whole() {
    for row in include_str!("data/written/expected.tsv").lines().skip(1) {
        let [name, refusal, games] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
        let run = convert(std::fs::read(format!("{DATA}/written/{name}")).unwrap(), "--to jsonl");
        if refusal == "right" {
            run.fails_with(", line ");
            continue;
        }
        let given: Vec<Value> = records(&run.succeeds()).filter(|record| record["moves"] != json!([])).collect();
        let wanted: Vec<Value> = serde_json::from_str(games).unwrap();
        assert_eq!(given.len(), wanted.len(), "{name}");
        for (record, wanted) in given.iter().zip(wanted) {
            let list = |key: &str, field: &str| {
                record[key].as_array().unwrap().iter().map(|entry| entry[field].as_str().unwrap()).collect::<Vec<_>>()
            };
            let facts = json!({
                "spec": record["spec"], "fen": record["opening"]["fen"], "winner": record["ending"]["winner"],
                "moves": list("moves", "move").join(" "), "names": list("players", "name"),
            });
            for (key, value) in wanted.as_object().unwrap() {
                assert_eq!(&facts[key], value, "{name}");
            }
        }
    }
}

#[test]
fn the_rules_of_the_pypi_package_are_named_where_they_differ() {
    let board = "FEN: GGGGG/GGGGG/GGGG1/GG3/TTT1T g 0 4";
    let early = convert(format!("{board} 199\nd3-d2 c1-d1"), "--to moves");
    early.fails_with("the game is over (200 moves without a drop or a capture); the PyPI package baghchal has no such");
    let drawn = convert(format!("{board} 199\nd3-d2"), "--to native").succeeds();
    assert!(drawn.errors.contains("does not end a game after 200 moves"), "{drawn:?}");

    // The package's own game, which it ends at a board that comes for the third time.
    let theirs = include_str!("data/games/pypi-repetition.pgn");
    let run = convert(theirs, "--to native").succeeds();
    assert_eq!((&*run.output, &*run.errors), (theirs, ""));
    assert_eq!(convert(theirs, "--to jsonl").json()["ending"]["cause"], "declared");
    let ours = convert(theirs.replace("# 1/2-1/2", " resigns"), "--to native").succeeds();
    assert!(ours.errors.contains("counts repetitions without the side to move"), "{ours:?}");
    assert_eq!(moves(ours.output), moves(theirs));
}

#[test]
fn training_games_are_named_as_what_they_are() {
    let games = std::fs::read(format!("{DATA}/training/annexation.games")).unwrap();
    convert(games, "--to moves").fails_with("training games from 'selfplay'");
}

#[test]
fn a_long_line_reads_like_short_ones() {
    assert_eq!(moves(PGN.replace('\n', " ").repeat(300)), BAGHCHAL.repeat(300));
}
