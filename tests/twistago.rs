//! Twistago as a host sees it: its rules, board files and levels, and play against several opponents.

use std::time::Duration;

use plyforge::{Engine, Registry};

const SMALL_BOARD: &str = include_str!("data/twistago-1.board");

struct Host(Engine);

impl Host {
    /// Every file that the engine asks for holds `board`.
    fn with_file(board: impl Into<Vec<u8>>) -> Self {
        let board = board.into();
        let mut host =
            Self(Engine::new(Registry::built_in(), || Duration::ZERO).with_files(move |_| Ok(board.clone())));
        host.set("Hash", "1");
        host
    }

    fn playing(spec: &str, fen: &str) -> Self {
        let mut host = Self::with_file(SMALL_BOARD);
        host.set("Game", spec).obey(&format!("position fen {fen}"));
        host
    }

    fn send(&mut self, line: &str) -> Vec<String> {
        let mut replies = Vec::new();
        self.0.execute(line, |reply| replies.push(reply.to_owned()));
        replies
    }

    fn obey(&mut self, line: &str) -> &mut Self {
        assert_eq!(self.send(line), [""; 0], "{line}");
        self
    }

    fn set(&mut self, name: &str, value: &str) -> &mut Self {
        self.obey(&format!("setoption name {name} value {value}"))
    }

    fn refuses(&mut self, line: &str, cause: &str) {
        let replies = self.send(line).concat();
        assert!(
            replies.starts_with("info string error: ") && replies.contains(cause),
            "wanted '{cause}', got '{replies}'"
        );
    }

    fn last_word(&mut self, line: &str) -> String {
        self.send(line).last().and_then(|reply| reply.rsplit(' ').next()).unwrap().to_owned()
    }

    fn query(&mut self, what: &str) -> String {
        self.send(&format!("query {what}")).concat().trim_start_matches("response").trim().to_owned()
    }

    fn field(&mut self, index: usize) -> String {
        self.query("fen").split(' ').nth(index).unwrap().to_owned()
    }

    fn play(&mut self, limits: &str) -> String {
        let best = self.last_word(&format!("go {limits}"));
        self.obey(&format!("moves {best}"));
        best
    }

    /// Whether some `turns` moves in a row leave a red piece in the hole.
    fn red_can_be_sunk(&mut self, turns: u32) -> bool {
        if turns == 0 {
            return self.field(3).contains(['r', 'R']);
        }
        let (fen, moves) = (self.query("fen"), self.query("moves"));
        moves.split(' ').any(|word| self.obey(&format!("position fen {fen} moves {word}")).red_can_be_sunk(turns - 1))
    }
}

#[test]
fn move_counts_match_the_known_ones() {
    for row in include_str!("data/twistago_perft.tsv").lines().skip(1) {
        let [spec, name, fen, counts] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
        let mut host = Host::playing(spec, fen);
        assert_eq!(host.query("fen"), fen);
        for (depth, count) in (1..).zip(counts.split(' ')) {
            assert_eq!(host.last_word(&format!("go perft {depth}")), count, "{spec}, {name}, depth {depth}");
        }
    }
}

#[test]
fn only_a_seat_whose_commander_is_home_can_win() {
    let result = |fen: &str| Host::playing("twistago", fen).query("result");
    let race = |home: &str, cores: &str, quiet| format!("10/10/10/10/10/10/10/2r3g3/10/10 r {home} - {cores} {quiet}");
    assert_eq!(result(&race("RrrrrrGggggg", "g", 99)), "none");
    assert_eq!(result(&race("RrrrrrGggggg", "g", 100)), "p2win");
    assert_eq!(result(&race("RrrrrrGggggg", "rg", 100)), "draw");
    assert_eq!(result("10/10/10/10/10/10/10/6G3/10/10 r Rrgggggg rrrrr gggg 0"), "p1win");
    assert_eq!(result("10/10/10/10/10/10/10/6G3/10/10 r rrrrrrgggggg R - 0"), "draw");
}

#[test]
fn an_illegal_move_is_told_which_rule_it_breaks() {
    let mut host = Host::playing("twistago", "10/7g2/4oo2g1/6g3/3r4o1/1r1o3g2/2rRG5/2o7/1r4g3/rr8 g - g - 65");
    for (word, cause) in [
        ("a1", "holds no green piece"),
        ("c4", "no circle has c4"),
        ("k1", "not a square"),
        ("h8+h8", "moves the commander"),
        ("d4+h8", "does not hold the commander"),
        ("h8^h2", "only a turn that sinks"),
        ("h8@g6", "no core to pay"),
        ("@g6", "starts with a spin"),
        ("d4+d4", "must beam"),
    ] {
        host.refuses(&format!("moves {word}"), cause);
    }
}

#[test]
fn impossible_positions_are_refused() {
    let mut host = Host::playing("twistago", "startpos");
    let start = host.query("fen");
    for (old, new, cause) in [
        ("1rRr6", "1rrr6", "red has 0 commanders"),
        ("1rRr6", "1rR7", "red has 6 pieces"),
        ("1rRr6", "rrR7", "a3: it is off the board"),
        ("1rRr6", "1rRry5", "yellow has no seat"),
        ("3o2o3", "4o1o3", "black hole"),
        ("10/6gg2", "9r/6gg2", "own mothership"),
        ("- 0", "r 0", "9 cores"),
        (" 0", " 101", "from 0 to 100"),
        (" 0", "", "six fields"),
    ] {
        host.refuses(&format!("position fen {}", start.replacen(old, new, 1)), cause);
    }
}

#[test]
fn a_board_file_reads_the_same_however_it_was_saved() {
    let windows = format!("\u{FEFF}{}", SMALL_BOARD.replace('\n', "\r\n\r\n").replace(' ', "\t"));
    let typed = SMALL_BOARD.replace("twistago", "Twistago").replace("rescue c2 c4 b3", "RESCUE: B3, C4, C2,");
    let wide = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let games = [SMALL_BOARD.into(), windows.into_bytes(), typed.into_bytes(), wide].map(|bytes: Vec<u8>| {
        let mut host = Host::with_file(bytes);
        host.set("Game", "twistago:board=small");
        assert_eq!(host.query("fen"), "2ogg/r3G/R1o2/1rr1g r - - - 0");
        host.send("go perft 3")
    });
    assert!(games.iter().all(|counts| *counts == games[0]));
}

#[test]
fn a_bad_board_file_gets_its_line_and_cause() {
    for (old, new, cause) in [
        ("board 1", "board 2", "line 1: the file has format version 2"),
        ("twistago board 1", "", "line 4: a board file starts with"),
        ("c3 d3\n", "c3 d3 a4\n", "line 11: circle a4 reaches off the board at a5"),
        ("c3 d3\n", "c3 d3 a1\n", "line 11: circle a1 is listed twice"),
        ("c3 d3\n", "c3\n", "line 4: red's mothership on e4 cannot be reached"),
        (
            "b1 c1 d1 a2 b2 c2 d2\ncircles a3 b3",
            "c1 d1 a2 c2 d2\ncircles a3",
            "line 4: red's mothership on e4 cannot be reached from b1",
        ),
        ("rescue c2", "rescue c3", "line 12: rescue square c3 is in the black hole"),
        ("3  r . # . G", "3  r . # G", "line 5: rank 3 has 4 points"),
        ("3  r . # . G", "3  r x # . G", "line 5: 'x' on b3"),
        ("3  r . # . G", "3  r R # . G", "line 6: red has a commander on a2 and another on b3"),
        ("2  R . o . .\n", "", "line 6: rank 2 is due"),
    ] {
        Host::with_file(SMALL_BOARD.replace(old, new)).refuses("setoption name Game value twistago:board=bad", cause);
    }
    let three = "setoption name Game value twistago:board=small,players=3";
    Host::with_file(SMALL_BOARD).refuses(three, "no yellow mothership");
}

#[test]
fn every_searcher_finishes_a_game_on_another_board() {
    for searcher in ["alphabeta", "maxn", "mcts", "greedy", "random"] {
        let mut host = Host::playing("twistago:board=small", "startpos");
        host.set("Search", searcher);
        while host.query("result") == "none" {
            host.play("nodes 200");
            let fen = host.query("fen");
            assert_eq!(host.obey(&format!("position fen {fen}")).query("fen"), fen);
        }
    }
}

#[test]
fn the_engine_takes_the_shortcut_where_easy_does_not() {
    // Red's piece on f4 is 16 spins from home, and 8 by way of the hole.
    let fen = "10/10/10/10/10/10/5r4/10/3g1g4/10 r RrrrrrGgggg - rrrrg 0";
    for (level, sinks) in [("easy", false), ("medium", true), ("hard", true), ("max", true)] {
        let mut host = Host::playing("twistago", fen);
        host.set("Level", level).play("nodes 20000");
        assert_eq!(host.field(3) == "r", sinks, "{level}");
        if sinks {
            host.play("depth 1");
            assert!(host.play("nodes 20000").starts_with('@'), "{level}");
        }
    }
}

#[test]
fn the_engine_sees_two_opponents_push_a_piece_into_the_hole_in_turn() {
    // Yellow's c5 takes the red piece from d6 to d5, and from there green's d4 sinks it.
    let fen = "10/5r4/5r4/10/3r6/2y7/3g6/10/3Y3G2/10 r Rrrryyyyyggggg - - 0";
    for (level, limits, falls_for_it) in [("easy", "", true), ("max", "depth 3", false), ("max", "nodes 20000", false)]
    {
        let mut host = Host::playing("twistago:players=3", fen);
        host.set("Level", level).play(limits);
        let after = format!("position fen {}", host.query("fen"));
        assert!(!host.red_can_be_sunk(1));
        assert_eq!(host.obey(&after).red_can_be_sunk(2), falls_for_it, "{level} {limits}");
    }
    // With four seats the search is best-reply, which expects green to sink what it can and leaves yellow the choice.
    let mut host =
        Host::playing("twistago:players=4", "10/5r4/5r4/10/3r6/2y7/3g6/10/3Y3G2/8B1 r Rrrryyyyygggggbbbbbb - - 0");
    host.set("Eval", "tuned").play("depth 3");
    assert!(!host.red_can_be_sunk(2));
}

#[test]
fn a_lost_game_is_played_for_the_best_place() {
    // Yellow lands next and wins. Red has two turns: for a beam on d4, or to bring its commander home and pass green.
    let fen = "10/10/7R2/10/10/3g6/3r6/1gg7/1gg6Y/1g8 r rrrrryyyyyyG - yyyy 0";
    for (searcher, limits) in [("alphabeta", "nodes 50000"), ("alphabeta", "depth 6"), ("bestreply", "nodes 50000")] {
        let mut host = Host::playing("twistago:players=3", fen);
        host.set("Eval", "classic").set("Search", searcher);
        assert!(host.last_word("go depth 1").starts_with("d4^"));
        while host.query("result") == "none" {
            host.play(limits);
        }
        assert_eq!(host.query("result"), "p2win");
        assert!(host.field(2).contains('R'), "{searcher} {limits}");
    }
}

#[test]
fn normal_does_not_rescue_a_piece_to_where_it_is_sunk_at_once() {
    // Only e7 and f4 are free, and green on d7 can spin e7 into the hole.
    let mut host = Host::playing("twistago", "10/10/10/3G1o4/3o2o3/3o2o3/4o5/10/10/10 r Rrrrrrgggggg r r 0");
    assert_eq!(host.query("moves"), "@f4 @e7");
    assert_eq!(host.set("Level", "easy").last_word("go"), "@e7");
    assert_eq!(host.set("Level", "medium").last_word("go"), "@f4");
}
