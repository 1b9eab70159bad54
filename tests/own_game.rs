//! The `Rules` trait beyond Connect Four: settings, more seats, follow-ups, repetition, and an author's mistakes.

use std::cell::Cell;
use std::time::Duration;

use plyforge::{
    Algorithm, Board, Definition, Engine, Error, Limits, Options, Outcome, Pieces, Registry, Rules, Score, Searcher,
    Value,
};

/// Pawns step one or two squares toward the goal, or wait. One that lands on square 3 moves again.
///
/// It is one type for all tests, since the searchers are compiled for each.
struct Race {
    players: usize,
    goal: u8,
    /// It shows once a pawn has left the start.
    mistake: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Track {
    pawns: [u8; 4],
    seat: u8,
    again: bool,
}

thread_local! {
    static USUAL_MISTAKE: Cell<&'static str> = const { Cell::new("") };
}

impl Default for Race {
    fn default() -> Self {
        Self { players: 2, goal: 5, mistake: USUAL_MISTAKE.get().to_owned() }
    }
}

impl Race {
    fn makes(&self, mistake: &str, track: Track) -> bool {
        self.mistake == mistake && track.pawns != [0; 4]
    }
}

impl Rules for Race {
    type State = Track;

    const NAME: &str = "race";
    const SETTINGS: &[&str] = &["players", "goal", "mistake"];
    const REPETITION_DRAWS: bool = true;

    fn set(&mut self, key: &str, value: &str) -> Result<(), String> {
        match key {
            "players" => self.players = value.parse().map_err(|_| "give a\nnumber")?,
            "goal" => self.goal = value.parse().map_err(|_| "give a number")?,
            _ => value.clone_into(&mut self.mistake),
        }
        Ok(())
    }

    fn seats(&self) -> usize {
        if self.mistake == "seats" { 1 } else { self.players }
    }

    fn start(&self) -> Track {
        Track { pawns: [0; 4], seat: 0, again: false }
    }

    fn seat(&self, track: &Track) -> usize {
        if self.makes("seat", *track) { 2 } else { track.seat.into() }
    }

    fn outcome(&self, track: &Track) -> Option<Outcome> {
        let winner = track.pawns.iter().position(|&pawn| pawn >= self.goal).filter(|_| self.mistake != "endless")?;
        Some(Outcome::Win(if self.makes("winner", *track) { 2 } else { winner }))
    }

    fn moves(&self, track: &Track, mut visit: impl FnMut(u16)) {
        if self.makes("reserved", *track) {
            visit(u16::MAX);
        } else if !self.makes("stuck", *track) {
            (0..3).for_each(visit);
        }
    }

    fn apply(&self, track: &mut Track, steps: u16) {
        let pawn = &mut track.pawns[usize::from(track.seat)];
        *pawn = pawn.wrapping_add(steps as u8);
        track.again = *pawn == 3 && steps > 0;
        track.seat = (track.seat + u8::from(!track.again)) % self.players as u8;
    }

    fn is_mid_turn(&self, track: &Track) -> bool {
        track.again
    }

    fn score(&self, track: &Track, seat: usize) -> i16 {
        track.pawns[seat].into()
    }

    fn write_move(&self, track: &Track, steps: u16) -> String {
        match steps {
            0 => "Wait".to_owned(),
            _ if self.makes("twins", *track) => "step".to_owned(),
            _ if self.makes("words", *track) => format!("step {steps}"),
            _ => format!("s{steps}"),
        }
    }

    /// A lane for each of two seats, where the mistake is about the board.
    fn board(&self) -> Option<Board> {
        let lanes = |width| Board::grid(7, 2, move |square, lane| width * lane + square);
        let board = match self.mistake.strip_prefix("board-")? {
            "mirrored" => lanes(8).mirrored(),
            "narrow" => lanes(7),
            _ => lanes(8),
        };
        Some(board.with_kind("first", 'a', Some(0)).with_kind("second", 'b', Some(1)))
    }

    fn pieces(&self, track: &Track, pieces: &mut Pieces) {
        let width = if self.mistake == "board-narrow" { 16 } else { 8 };
        (0..2).for_each(|seat| pieces.put(seat, width * seat + usize::from(track.pawns[seat])));
    }

    fn arrange(&self, pieces: &Pieces, seat: usize) -> Option<Track> {
        let pawn = |seat| (pieces.all(seat).trailing_zeros() % 8) as u8;
        Some(Track { pawns: [pawn(0), pawn(1), 0, 0], seat: seat as u8, again: false })
    }

    fn write_fen(&self, track: &Track) -> String {
        let numbers = track.pawns.into_iter().chain([track.seat, track.again.into()]);
        numbers.map(|number| number.to_string()).collect::<Vec<_>>().join(" ")
    }

    fn read_fen(&self, fen: &str) -> Result<Track, String> {
        let numbers: Result<Vec<u8>, _> = fen.split(' ').map(str::parse).collect();
        match numbers.as_deref() {
            Ok(_) if self.mistake == "forgetful" => Ok(self.start()),
            Ok(&[first, second, third, fourth, seat, again]) if usize::from(seat) < self.players => {
                Ok(Track { pawns: [first, second, third, fourth], seat, again: again > 0 })
            }
            _ => Err("give six\nnumbers".to_owned()),
        }
    }

    fn count_terms(&self, track: &Track, _: usize, mut add: impl FnMut(usize, i32)) {
        if self.makes("term", *track) {
            add(0, 1);
        }
    }
}

/// The replies to commands parted by `;`.
fn replies(spec: &str, commands: &str) -> String {
    let (mut engine, mut text) = (Engine::new(Registry::of::<Race>().unwrap(), || Duration::ZERO), String::new());
    for command in format!("setoption name Hash value 1;setoption name Game value {spec};{commands}").split(';') {
        engine.execute(command, |reply| text.extend([reply, "\n"]));
    }
    text
}

#[track_caller]
fn assert_holds(text: &str, part: &str) {
    assert!(text.contains(part), "no '{part}' in:\n{text}");
}

#[test]
fn every_searcher_wins_by_a_follow_up_with_any_number_of_seats() {
    for players in 2..=4 {
        for searcher in ["auto", "alphabeta", "mcts", "maxn", "bestreply", "minimax", "greedy"] {
            // The next seat is about to win, and only the short step earns the move that comes first.
            let search = format!("setoption name Search value {searcher};position fen 2 4 0 0 0 0;go nodes 2000");
            assert_holds(&replies(&format!("race:players={players}"), &search), "bestmove s1\n");
        }
    }
}

#[test]
fn without_terms_a_game_is_played_by_playouts_and_evaluated_by_its_score() {
    assert_holds(&replies("race:goal=40", "go nodes 100"), " wdl ");
    assert_holds(&replies("race:goal=40", "setoption name Level value easy;go"), " nodes 30 ");
    let evaluation = replies("race:players=3,goal=40", "position fen 9 2 4 0 0 0;eval;query scores");
    assert_holds(&evaluation, "gives 600 cp for seat 1.\nresponse 9 2 4\n");
}

#[test]
fn the_third_occurrence_is_a_draw() {
    let results = replies("race", "moves wait WAIT wait;query result;moves wait;query result");
    assert_eq!(results, "response none\nresponse draw\n");
}

#[test]
fn playouts_end_in_a_game_that_never_does() {
    assert_holds(&replies("race:mistake=endless", "go nodes 20"), "wdl 0 1000 0");
}

#[test]
fn bad_settings_and_positions_get_one_line_and_change_nothing() {
    for (spec, command, cause) in [
        ("race:players=5", "", "a game needs 2 to 4 seats, and this has 5"),
        ("race:players=many", "", "'players=many': give a number"),
        ("race:speed=2", "", "race has no setting 'speed'; it has players, goal, mistake"),
        ("race", "position fen 1", "bad FEN: give six numbers"),
    ] {
        let expected = format!("info string error: {cause}\nresponse 0 0\n");
        assert_eq!(replies(spec, &format!("{command};query scores")), expected);
    }
}

#[test]
fn a_mistake_in_the_rules_is_named_at_registration() {
    for (mistake, cause) in [
        ("seats", "needs 2 to 4 seats, and this has 1"),
        ("seat", "`seat` gives seat 2, but the seats are 0 to 1, in the position "),
        ("winner", "`outcome` gives seat 2"),
        ("stuck", "neither an outcome nor a legal move"),
        ("reserved", "65535"),
        ("twins", "two legal moves are both written 'step'"),
        ("words", "'step 1' must be one word"),
        ("forgetful", "`read_fen` and then `write_fen` give 0 0 0 0 0 0"),
    ] {
        USUAL_MISTAKE.set(mistake);
        assert_holds(&Registry::of::<Race>().err().expect(mistake).to_string(), cause);
    }
    USUAL_MISTAKE.set("");
    let twice = Registry::of::<Race>().unwrap().with::<Race>().err().unwrap();
    assert_eq!(format!("{twice:?}"), "cannot register the game 'race': another game has that name");
}

#[test]
fn a_mistake_that_shows_later_is_named_and_the_search_still_answers() {
    for (mistake, cause) in [
        ("seat", "`seat` gives seat 2"),
        ("winner", "`outcome` gives seat 2"),
        ("stuck", "neither an outcome nor a legal move"),
        ("reserved", "65535"),
        ("term", "index 0, and TERMS has 0 weights"),
    ] {
        for (searcher, threads) in [("alphabeta", 1), ("alphabeta", 3), ("mcts", 1), ("mcts", 3), ("maxn", 1)] {
            let options = format!("setoption name Search value {searcher};setoption name Threads value {threads}");
            let search = format!("{options};setoption name Eval value tuned;go nodes 20000");
            let text = replies(&format!("race:mistake={mistake}"), &search);
            // When only a helper thread meets the mistake, its message goes to standard error alone.
            assert_holds(&text, if threads == 1 { cause } else { "the search failed" });
            assert_holds(&text, "bestmove wait\n");
        }
    }
    let stuck = replies("race:mistake=stuck", "go perft 3;moves s1;go depth 1");
    assert_holds(&stuck, "error: perft failed: a mistake in the rules of race: there is neither");
    assert_holds(&stuck, "legal move, in the position 1 0 0 0 1 0\nbestmove (none)\n");
}

#[test]
fn the_test_kit_passes_a_sound_game_and_names_a_mistake_that_registration_misses() {
    let check = |samples| {
        let registry = Registry::defining(Definition { samples, ..Definition::of::<Race>() }).unwrap();
        std::panic::catch_unwind(|| plyforge::testing::check(&registry))
            .map_err(|panic| *panic.downcast::<String>().unwrap())
    };
    assert_eq!(check(&["race:players=3", "race:players=4,goal=9"]), Ok(()));
    for (samples, cause) in [
        (&["race:mistake=twins"], "race:mistake=twins: two legal moves are both written 'step'"),
        (&["race:mistake=forgetful"], "`read_fen` and then `write_fen` give"),
        (&["race:mistake=term"], "TERMS has 0 weights"),
    ] {
        assert_holds(&check(samples).unwrap_err(), cause);
    }
}

#[test]
fn a_board_that_the_rules_contradict_is_named() {
    let registry = Registry::of::<Race>().unwrap();
    let check = |mistake| plyforge::testing::check_board(&registry.open(&format!("race:mistake={mistake}")).unwrap());
    assert_eq!(check("board-sound"), Ok(()));
    assert_holds(&check("board-mirrored").unwrap_err().to_string(), "declared mirrored or turned");
    assert_holds(&check("board-narrow").unwrap_err().to_string(), "the place number 16");
}

#[test]
fn typed_calls_give_typed_errors_and_change_nothing() {
    let registry = Registry::of::<Race>().unwrap();
    assert!(matches!(registry.open("chess"), Err(Error::UnknownGame(_))));
    assert!(matches!(registry.open("race:players=9"), Err(Error::Spec(_))));
    let variant = registry.open("race").unwrap();
    assert!(matches!(variant.read_fen("1"), Err(Error::Fen(_))));
    let mut position = variant.start();
    assert!(matches!(position.play(7), Err(Error::IllegalMove(_))));
    assert!(matches!(position.play_words(&["s1", "s9"]), Err(Error::IllegalMove(_))));
    assert_eq!(position.state::<Race>().unwrap().1.pawns, [0; 4]);

    let mut searcher = Searcher::new(|| Duration::ZERO);
    let (won, broken) =
        (variant.read_fen("5 0 0 0 1 0").unwrap(), registry.open("race:mistake=stuck").unwrap().start());
    assert!(matches!(searcher.search(&won, Limits::nodes(9)), Err(Error::GameOver(_))));
    assert!(matches!(searcher.search(&broken, Limits::nodes(99)), Err(Error::Rules(_))));
    assert!(matches!(searcher.prepare(&position, Limits::nodes(9)).among(&[7]).run(), Err(Error::IllegalMove(_))));
    searcher.set_options(Options { evaluation: Some("nnue"), ..Options::default() }).unwrap();
    assert!(matches!(searcher.search(&position, Limits::nodes(9)), Err(Error::Option(_))));
}

#[test]
fn a_searcher_carries_nothing_from_one_variant_to_another() {
    let (registry, mut searcher) = (Registry::of::<Race>().unwrap(), Searcher::new(|| Duration::ZERO));
    searcher
        .set_options(Options { algorithm: Some(Algorithm::AlphaBeta), hash_mebibytes: 1, ..Options::default() })
        .unwrap();
    let [near, far] =
        ["race:goal=9", "race:goal=40"].map(|spec| registry.open(spec).unwrap().read_fen("5 0 0 0 0 0").unwrap());
    assert_ne!(near.key(), far.key());
    assert_eq!(searcher.search(&near, Limits::depth(6)).unwrap().score(), Score::Exact(Value::Win(Some(3))));
    assert!(matches!(searcher.search(&far, Limits::depth(6)).unwrap().score(), Score::Centipawns(_)));
}

#[test]
fn a_game_without_a_board_shows_its_diagram_and_a_button_for_each_move() {
    let position = Registry::of::<Race>().unwrap().open("race:players=3").unwrap().start();
    let picture = position.picture();
    assert_eq!((picture.stage().sides.len(), picture.scene().standings.len()), (3, 3));
    assert_eq!(picture.scene().overlay.matches("<text").count(), position.diagram().lines().count());
    assert!(position.legal_moves().into_iter().all(|action| picture.steps(action).is_empty()));
}
