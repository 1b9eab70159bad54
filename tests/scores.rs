//! What scores promise, and what hosts of other makes need.

use std::time::Duration;

use plyforge::{Engine, Registry};

const SEARCHERS: [&str; 8] = ["auto", "alphabeta", "bestreply", "maxn", "mcts", "minimax", "greedy", "random"];
const YINSH_WINS: &str = include_str!("data/yinsh_wins.tsv");

struct Host(Engine);

impl Host {
    fn new(spec: &str, options: &[(&str, &str)]) -> Self {
        let mut host = Self(Engine::new(Registry::built_in(), || Duration::ZERO));
        for (name, value) in [("Hash", "1"), ("Game", spec)].iter().chain(options) {
            assert_eq!(host.send(&format!("setoption name {name} value {value}")), [""; 0]);
        }
        host
    }

    fn send(&mut self, line: &str) -> Vec<String> {
        let mut replies = Vec::new();
        self.0.execute(line, |reply| replies.push(reply.to_owned()));
        replies
    }

    fn query(&mut self, question: &str) -> String {
        self.send(&format!("query {question}"))[0]["response".len()..].trim().to_owned()
    }

    /// The lines of a search's last report.
    fn go(&mut self, limits: &str) -> Vec<Info> {
        let mut replies = self.send(&format!("go {limits}"));
        let best = replies.pop().unwrap();
        let start = replies.iter().rposition(|line| line.contains(" multipv 1 ")).expect("no info");
        let lines: Vec<_> = replies.split_off(start).into_iter().map(Info).collect();
        assert_eq!(best, format!("bestmove {}", lines[0].first_move()));
        lines
    }

    /// Plays the game out, and gives each move's seat and line, and each seat's result.
    fn play_out(&mut self, limits: &str) -> (Vec<(usize, Info)>, Vec<f64>) {
        let mut moves = Vec::new();
        while self.query("gameover") == "false" {
            let (seat, line) = (self.query("turn").parse::<usize>().unwrap() - 1, self.go(limits).remove(0));
            self.send(&format!("moves {}", line.first_move()));
            moves.push((seat, line));
        }
        let (seats, result) = (self.query("scores").split(' ').count(), self.query("result"));
        let points =
            |seat| if result == "draw" { 1.0 / seats as f64 } else { (result == format!("p{seat}win")).into() };
        (moves, (1..=seats).map(points).collect())
    }
}

#[derive(Debug)]
struct Info(String);

impl Info {
    fn words_after(&self, name: &str) -> impl Iterator<Item = &str> {
        self.0.split_once(&format!(" {name} ")).map_or("", |(_, rest)| rest).split_whitespace()
    }

    fn field(&self, name: &str) -> Option<&str> {
        self.words_after(name).next()
    }

    fn first_move(&self) -> &str {
        self.field("pv").unwrap()
    }

    fn expected(&self) -> f64 {
        match self.field("cp") {
            Some(score) => 1.0 / (1.0 + 10_f64.powf(-score.parse::<f64>().unwrap() / 400.0)),
            None => (!self.field("mate").unwrap().starts_with('-')).into(),
        }
    }

    fn shares(&self) -> Vec<f64> {
        self.words_after("shares").map_while(|word| word.parse().ok()).collect()
    }
}

fn assert_consistent(lines: &[Info], seat: usize, seats: usize) {
    for line in lines {
        let shares = line.shares();
        assert_eq!((shares.len(), shares.iter().sum::<f64>() as u32), (seats, 1000), "{line:?}");
        assert!((shares[seat] - 1000.0 * line.expected()).abs() <= 0.5, "{line:?}");
    }
    assert!(lines.is_sorted_by(|better, worse| better.expected() >= worse.expected()), "{lines:#?}");
}

#[test]
fn an_even_start_is_even_to_every_search_and_evaluation() {
    // Annexation is even only over several boards.
    let boards = (1..=4).map(|seed| format!("annexation:players=4,seed={seed}")).collect();
    for (specs, seats) in [(boards, 4), (vec!["twistago:players=3".into()], 3), (vec!["twistago:players=4".into()], 4)]
    {
        for (searcher, evaluation) in SEARCHERS.into_iter().flat_map(|name| [(name, "auto"), (name, "classic")]) {
            let expected = |spec: &String| {
                let options = [("Search", searcher), ("Eval", evaluation), ("MultiPV", "3")];
                let lines = Host::new(spec, &options).go("nodes 1500");
                assert_consistent(&lines, 0, seats);
                lines[0].expected()
            };
            let mean = specs.iter().map(expected).sum::<f64>() / specs.len() as f64;
            assert!((mean - 1.0 / seats as f64).abs() < 0.17, "{specs:?} {searcher} {evaluation}: {mean}");
        }
    }
}

#[test]
fn self_play_keeps_its_promises_and_its_proofs() {
    let (mut promised_and_got, mut proven_losses) = ([(0.0, 0.0, 0.0); 3], 0);
    for seed in 0..80 {
        let (seats, end) = (3 + seed % 2, ["majority", "full"][seed / 2 % 2]);
        let spec = format!("annexation:size=10x9,players={seats},seed={seed},end={end}");
        let (moves, results) = Host::new(&spec, &[("Search", SEARCHERS[seed % 5])]).play_out("nodes 200");
        for (seat, line) in moves {
            let sums = &mut promised_and_got[(line.expected() * 2.999) as usize];
            *sums = (sums.0 + line.expected(), sums.1 + results[seat], sums.2 + 1.0);
            if line.field("exact").is_some() {
                assert!((line.expected() - results[seat]).abs() < 0.001, "{spec}: {line:?} and {results:?}");
                proven_losses += usize::from(results[seat] == 0.0);
            }
            assert_consistent(&[line], seat, seats);
        }
    }
    let gap = |(promised, got, count): (f64, f64, f64)| ((promised - got) / count).abs();
    assert!(promised_and_got.into_iter().all(|third| gap(third) < 0.1), "{promised_and_got:?}");
    assert!(proven_losses > 40, "the last moves of a game are proven");
}

#[test]
fn a_random_move_scores_less_than_the_chosen_one() {
    for spec in ["twistago:players=4", "annexation:players=4"] {
        let (mut host, mut losses) = (Host::new(spec, &[]), 0.0);
        for turn in 0..24 {
            let moves = host.query("moves");
            let other = moves.split(' ').cycle().nth(7 * turn).unwrap();
            let best = host.go("nodes 500").remove(0);
            losses += best.expected() - host.go(&format!("nodes 500 searchmoves {other}"))[0].expected();
            host.send(&format!("moves {}", best.first_move()));
        }
        assert!(losses / 24.0 > 0.015, "{spec}: {losses}");
    }
}

#[test]
fn a_win_that_ends_the_game_does_not_pass_a_larger_one() {
    for (searcher, lines) in ["auto", "alphabeta", "mcts"].into_iter().flat_map(|name| [(name, "1"), (name, "3")]) {
        let mut host = Host::new("filler", &[("Search", searcher), ("MultiPV", lines)]);
        host.send("position fen rykkgggg/kgkkgggg/ykkkbkgk/kkkkgbgg/kkkkkkgp/kkkkkkkg/kkkkkkrb 1 3");
        let lines = host.go(if searcher == "mcts" { "nodes 20" } else { "depth 4" });
        // Purple ends the game at +18, and every other move is worth at least +22.
        assert!(lines.iter().all(|line| line.first_move() != "purple"), "{lines:#?}");
        assert!(searcher != "auto" || lines[0].field("exact") == Some("+26"), "{lines:#?}");
    }
}

#[test]
fn more_lines_do_not_cost_the_best_one_its_proof() {
    let mut unfinished = 0;
    for nodes in (10..21).map(|power| 1 << power) {
        let [alone, among] = ["1", "4"].map(|lines| {
            let mut host = Host::new("filler:size=6x6", &[("MultiPV", lines)]);
            host.go(&format!("nodes {nodes}"))
        });
        assert_eq!(among.len(), 4);
        if let Some(value) = alone[0].field("exact") {
            assert_eq!((among[0].first_move(), among[0].field("exact")), (alone[0].first_move(), Some(value)));
            unfinished += usize::from(among[3].field("exact").is_none());
        }
    }
    assert!(unfinished > 0, "no limit fell between the first proof and the last");
}

#[test]
fn the_smallest_node_limits_get_the_look_at_each_move_that_no_limit_gets() {
    for spec in ["baghchal", "filler", "twistago:players=3", "annexation:players=3"] {
        for searcher in SEARCHERS {
            let choose = |nodes| Host::new(spec, &[("Search", searcher)]).go(&format!("nodes {nodes}")).remove(0).0;
            assert_eq!([choose(1), choose(2)], [choose(0), choose(0)], "{searcher} in {spec}");
        }
    }
}

#[test]
fn mate_is_sought_and_counted_as_the_greeting_says() {
    // A win in the mover's second turn, which with the follow-ups is seven moves away.
    let row: Vec<_> = YINSH_WINS.lines().nth(1).unwrap().split('\t').collect();
    let search = |greeting: &str, count: u32| {
        let mut host = Host::new(row[0], &[]);
        host.send(greeting);
        host.send(&format!("position fen {}", row[1]));
        host.go(&format!("mate {count}")).remove(0)
    };
    let line = search("ugi", 40);
    assert_eq!(line.field("mate"), Some("7"));
    assert_eq!(line.field("depth"), Some("3"), "the search ends with the win");
    assert_eq!(search("uci", 2).field("mate"), Some("2"));
    assert_eq!(search("uci", 1).field("mate"), None);
}

#[test]
fn no_value_that_a_uci_host_is_offered_is_a_keyword() {
    let mut host = Host::new("filler", &[]);
    let greeting = host.send("uci");
    assert!(greeting.iter().any(|line| line.starts_with("option name Game type string default filler")));
    for line in greeting.iter().filter_map(|line| line.strip_prefix("option name ")) {
        let (name, description) = line.split_once(" type ").unwrap();
        for value in description.split(' ').step_by(2).skip(1) {
            assert!(!["name", "type", "default", "min", "max", "var"].contains(&value), "{line}");
            if !description.starts_with("spin") {
                assert_eq!(host.send(&format!("setoption name {name} value {value}")), [""; 0]);
            }
        }
    }
    assert_eq!(host.send("setoption name Level value max"), [""; 0]);
}

#[test]
fn a_runner_that_reads_no_errors_is_told_that_a_broken_game_is_over() {
    let mut host = Host::new("baghchal", &[]);
    host.send("position startpos moves c3");
    host.send("position startpos moves c3 a1-e5");
    assert_eq!([host.query("gameover"), host.query("turn")], ["false", "2"], "one refusal changes nothing");
    host.send("position startpos moves c3 a1-e5");
    assert_eq!([host.query("gameover"), host.query("result")], ["true", "none"]);
    assert_eq!(host.send("go depth 1"), ["bestmove (none)"]);
    host.send("position startpos");
    assert_eq!(host.query("gameover"), "false");
}

#[test]
fn a_runner_of_plain_ugi_gets_no_ponder_move() {
    let mut host = Host::new("baghchal", &[("Ponder", "true")]);
    let words = |host: &mut Host| host.send("go depth 3").pop().unwrap().split(' ').count();
    host.send("ugi");
    assert_eq!(words(&mut host), 4);
    host.query("p1turn");
    assert_eq!(words(&mut host), 2);
}
