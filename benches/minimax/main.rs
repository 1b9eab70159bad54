//! Our search against that of the `minimax` crate, with the same rules, evaluation, table size and time.
//!
//!     cargo bench --bench minimax                                  # YINSH, Annexation and Twistago
//!     cargo bench --bench minimax -- yinsh 100 10 countermoves     # a game, games, ms a move, the crate's options
//!
//! This program is also the crate's engine, which the match runner starts.

mod turns;

use std::io::BufRead;
use std::process::{Command, ExitCode};
use std::time::Duration;

use anyhow::Context;
use minimax::{IterativeOptions, IterativeSearch, Strategy, Winner};
use plyforge::eval::Evaluator;
use plyforge::{Options, Position, Registry, Variant, testing};
use turns::{Turn, Turns};

/// Our default Hash. The crate rounds it up to a power of two entries.
const TABLE_BYTES: usize = 64 << 20;
const GAMES: &str = "200";
const MILLISECONDS: &str = "10";
/// Each game with the options that served the crate best there. `docs/strength.md` has the trials.
const MATCHES: [(&str, &str); 3] = [("yinsh", "history,null"), ("annexation", "plain"), ("twistago", "history")];

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let all_played = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["engine", options] => serve(options).inspect_err(|error| eprintln!("error: {error:#}")).is_ok(),
        [] => MATCHES.into_iter().all(|(game, options)| play(game, GAMES, MILLISECONDS, options)),
        [game, games, milliseconds, options] => play(game, games, milliseconds, options),
        _ => {
            eprintln!("give no arguments, or these: SPEC GAMES MILLISECONDS OPTION,OPTION...");
            false
        }
    };
    if all_played { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn play(game: &str, games: &str, milliseconds: &str, options: &str) -> bool {
    if let Err(error) = read_options(options).and_then(|_| Duel::open(game)?.check()) {
        eprintln!("error: {error}");
        return false;
    }
    let (folder, this) = (tempfile::tempdir().expect("a scratch folder"), std::env::current_exe().expect("a path"));
    let words = ["name=minimax", &format!("cmd={}", this.display()), "arg=engine", &format!("arg={options}")];
    let mut runner = Command::new(env!("CARGO_BIN_EXE_plyforge-tools"));
    runner.args(["match", "--game", game, "--games", games, "--movetime", milliseconds, "--concurrency", "1"]);
    // Naming the searcher leaves Annexation's exact solver out.
    runner.args([
        "--engine",
        "name=Plyforge option.Search=alphabeta",
        "--engine",
        &shlex::try_join(words).expect("words without a zero byte"),
    ]);
    runner.args(["--margin", "1000", "--out"]).arg(folder.path()).status().expect("the runner starts").success()
}

fn read_options(names: &str) -> anyhow::Result<IterativeOptions> {
    // These two try a null move at the root, where `null_move` offers one even if the game does not allow it.
    let skips_at_root = names.contains("null") && (names.contains("mtdf") || names.contains("aspiration"));
    anyhow::ensure!(!skips_at_root, "null goes with neither mtdf nor aspiration");
    names.split(',').try_fold(IterativeOptions::new().with_table_byte_size(TABLE_BYTES), |options, name| {
        Ok(match name {
            "plain" => options,
            "aspiration" => options.with_aspiration_window(50),
            "countermoves" => options.with_countermoves(),
            "history" => options.with_countermove_history(),
            "mtdf" => options.with_mtdf(),
            "null" => options.with_null_move_depth(3),
            _ => anyhow::bail!("the options are plain, aspiration, countermoves, history, mtdf and null, not {name}"),
        })
    })
}

/// As much of UGI as the match runner needs.
fn serve(options: &str) -> anyhow::Result<()> {
    let options = read_options(options)?;
    let (mut duel, mut setup, mut search) = (None, String::new(), IterativeSearch::new(Ours, options));
    for line in std::io::stdin().lock().lines() {
        match line?.split(' ').collect::<Vec<_>>()[..] {
            ["ugi"] => println!("id name minimax 0.6\noption name Game type string default yinsh\nugiok"),
            ["isready"] => println!("readyok"),
            ["setoption", "name", "Game", "value", spec] => duel = Some(Duel::open(spec)?),
            ["uginewgame"] => search = IterativeSearch::new(Ours, options),
            ["position", "fen", ref rest @ ..] | ["position", ref rest @ ..] => setup = rest.join(" "),
            ["go", "movetime", milliseconds] => {
                let duel = duel.as_ref().context("no Game is set")?;
                let board = Board(duel.turns(&duel.variant.set_up(&setup)?)?);
                search.set_timeout(Duration::from_millis(milliseconds.parse()?));
                // Like us, it gets its time again for the rest of the turn.
                println!("bestmove {}", choose(&mut search, &board)[0]);
            }
            ["quit"] => break,
            _ => {}
        }
    }
    Ok(())
}

fn choose(search: &mut IterativeSearch<Ours>, board: &Board) -> Vec<String> {
    let mut turns = Vec::new();
    board.0.list(&mut turns);
    // The crate gives no move if its time ends within the first depth.
    let turn = search.choose_move(board).unwrap_or(turns[0]);
    let statistics = search.stats(&mut board.clone());
    let words: Vec<_> = statistics.lines().skip(1).flat_map(|line| line.split([' ', '.'])).collect();
    let after = |label| words.windows(2).find(|pair| pair[0] == label).and_then(|pair| pair[1].parse::<u64>().ok());
    if let (Some(depth), Some(finished), Some(unfinished)) = (after("depth"), after("Explored"), after("hit")) {
        println!("info depth {depth} nodes {}", finished + unfinished);
    }
    board.0.words(turn)
}

/// A built-in game for two, with the evaluation that `auto` means.
struct Duel {
    variant: Variant,
    /// The crate's types borrow nothing, so this must outlive them.
    evaluator: &'static Evaluator,
}

impl Duel {
    fn open(spec: &str) -> anyhow::Result<Self> {
        let variant = Registry::built_in().open(spec)?;
        Ok(Self {
            evaluator: Box::leak(Box::new(Options::default().resolve(&variant.start()).settings.evaluator)),
            variant,
        })
    }

    fn turns(&self, position: &Position) -> anyhow::Result<Box<dyn Turns<'static>>> {
        turns::of(position, self.evaluator).context("the game must be for two, on a board of up to 1,024 regions")
    }

    fn check(&self) -> anyhow::Result<()> {
        let positions = (1..4).flat_map(|seed| testing::random_game(&self.variant, seed).into_iter().take(100));
        for position in positions.filter(|position| position.outcome().is_none()) {
            anyhow::ensure!(
                turns::are_listed_rightly(&position, self.turns(&position)?),
                "wrong turns in {position:?}"
            );
        }
        Ok(())
    }
}

struct Board(Box<dyn Turns<'static>>);

impl Clone for Board {
    fn clone(&self) -> Self {
        Self(self.0.duplicate())
    }
}

struct Ours;

impl minimax::Game for Ours {
    type S = Board;
    type M = Turn;

    fn generate_moves(board: &Board, turns: &mut Vec<Turn>) -> Option<Winner> {
        let winner = Self::get_winner(board);
        if winner.is_none() {
            board.0.list(turns);
        }
        winner
    }

    fn apply(board: &mut Board, turn: Turn) -> Option<Board> {
        board.0.play(turn);
        None
    }

    fn undo(board: &mut Board, _: Turn) {
        board.0.undo();
    }

    fn get_winner(board: &Board) -> Option<Winner> {
        board.0.result().map(|result| match result {
            1 => Winner::PlayerToMove,
            0 => Winner::Draw,
            _ => Winner::PlayerJustMoved,
        })
    }

    fn zobrist_hash(board: &Board) -> u64 {
        board.0.key()
    }

    /// The crate also fills its table of countermoves with this, so even a game without skips names it at the root.
    fn null_move(board: &Board) -> Option<Turn> {
        (board.0.may_skip() || board.0.is_first()).then_some(Turn::SKIP)
    }

    fn table_index(turn: Turn) -> u16 {
        turn.index()
    }

    fn max_table_index() -> u16 {
        u16::MAX
    }
}

impl minimax::Evaluator for Ours {
    type G = Self;

    fn evaluate(&self, board: &Board) -> minimax::Evaluation {
        board.0.evaluate() as minimax::Evaluation
    }
}
