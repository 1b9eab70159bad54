//! The WebAssembly side of the npm package. `js/plyforge/core.js` is the other.
//!
//! A call is a line of JSON, and then any bytes. Each brings its whole game, so JavaScript holds nothing that it would
//! have to free, and a new instance can take over from one that has panicked.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use plyforge::game::{quoted, InputError};
use plyforge::play::Host;
use plyforge::tools::gui::{Api, Caller};
use plyforge::{Engine, GameClock, Limits, Options, Searcher, Stopper};
use serde::Deserialize;
use serde_json::{json, Value};

use crate::failure::{Failure, Kind};
use crate::game::{self, Game};
use crate::registry;
use crate::search::{self, Order};

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    // SAFETY: `core.js` gives these signatures, and reads the bytes before it returns.
    safe fn now() -> f64;
    safe fn is_stopped() -> bool;
    safe fn say(json: *const u8, length: usize);
}

static INBOX: Mutex<Vec<u8>> = Mutex::new(Vec::new());
/// Of the search that is running, which looks at the clock often enough for that to pass a stop on.
static STOPPER: Mutex<Option<Stopper>> = Mutex::new(None);
static STATE: Mutex<State> = Mutex::new(State { game: None, searcher: None, engine: None, page: None });

type Files = BTreeMap<String, String>;
type SharedFiles = Arc<Mutex<BTreeMap<String, Vec<u8>>>>;

#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
struct Setup {
    spec: Option<String>,
    fen: Option<String>,
    files: Files,
}

/// Times are in milliseconds. Each call reads the fields that concern it.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Request {
    call: String,
    setup: Setup,
    history: Vec<String>,
    /// Moves to play, a line of the protocol, or the name of a call of the page.
    text: Option<String>,
    options: Vec<(String, String)>,
    has_player: bool,
    /// Another number means another searcher, or a new game.
    memory: u64,
    nodes: Option<f64>,
    depth: Option<f64>,
    mate: Option<f64>,
    milliseconds: Option<f64>,
    clock: Option<f64>,
    increment: Option<f64>,
    moves_to_go: Option<f64>,
    among: Option<Vec<String>>,
    is_stoppable: bool,
}

/// What the last call of each kind has left, since the next is likely to need the same.
struct State {
    game: Option<(Setup, Vec<String>, Game)>,
    searcher: Option<Kept>,
    engine: Option<(Engine, SharedFiles)>,
    page: Option<(Api, Stopper)>,
}

struct Kept {
    searcher: Searcher,
    memory: u64,
    choices: (Vec<(String, String)>, Option<Vec<u8>>),
}

fn clock() -> Duration {
    if let Some(stopper) = STOPPER.lock().as_ref().filter(|_| is_stopped()) {
        stopper.stop();
    }
    Duration::from_secs_f64(now() / 1000.0)
}

fn send(message: &Value) {
    let json = message.to_string();
    say(json.as_ptr(), json.len());
}

struct Page;

impl Caller for Page {
    fn tell(&self, news: Value) {
        send(&json!({ "news": news }));
    }

    fn is_gone(&self) -> bool {
        is_stopped()
    }
}

/// Makes room for the next call, or gives null.
#[no_mangle]
extern "C" fn plyforge_reserve(length: usize) -> *mut u8 {
    let mut inbox = INBOX.lock();
    if inbox.try_reserve_exact(length).is_err() {
        return std::ptr::null_mut();
    }
    inbox.resize(length, 0);
    inbox.as_mut_ptr()
}

/// Says any number of `news`, and then a `result` or an `error`. A panic cannot unwind here, so it traps after that.
#[no_mangle]
extern "C" fn plyforge_call() {
    std::panic::set_hook(Box::new(|panic| send(&json!({ "error": Failure::new(Kind::Rules, panic) }))));
    let inbox = std::mem::take(&mut *INBOX.lock());
    let (head, bytes) = Api::split(&inbox);
    let request = serde_json::from_slice(head).map_err(Failure::usage);
    send(&match request.and_then(|request| STATE.lock().answer(&request, bytes)) {
        Ok(result) => json!({ "result": result }),
        Err(failure) => json!({ "error": failure }),
    });
}

impl Request {
    fn limits(&self, overhead: Duration) -> Limits {
        // The casts saturate, so that nothing negative or endless is a fault.
        let time = |milliseconds: f64| Duration::from_millis((milliseconds as u32).into());
        let count = |number: f64| (number as u32).max(1);
        let (increment, moves_to_go) =
            (time(self.increment.unwrap_or(0.0)), self.moves_to_go.filter(|&moves| moves > 0.0).map(count));
        Limits {
            depth: self.depth.map(count),
            nodes: self.nodes.map(|nodes| nodes as u64),
            movetime: self.milliseconds.map(time),
            clock: self.clock.map(|left| GameClock { remaining: time(left), increment, moves_to_go, overhead }),
            mate: self.mate.map(count),
        }
    }

    fn options(&self, player: Option<&[u8]>) -> Result<Options, Failure> {
        let (mut options, host) = (Options::default(), Host::new(clock));
        search::set_player(&mut options, player, &host)?;
        self.options.iter().try_for_each(|(name, value)| search::set(&mut options, name, value, &host))?;
        Ok(options)
    }
}

impl State {
    fn answer(&mut self, request: &Request, bytes: &[u8]) -> Result<Value, Failure> {
        let (text, player) = (request.text.as_deref().unwrap_or_default(), request.has_player.then_some(bytes));
        match &*request.call {
            "games" => Ok(game::names()?.into()),
            "position" => self.describe(request),
            "options" => request.options(player).map(|_| Value::Null),
            "search" => self.search(request, player),
            "file" | "execute" => self.execute(text, (request.call == "file").then_some(bytes)),
            "page" => self.serve_the_page(text, bytes),
            _ => Err(Failure::usage("there is no such call")),
        }
    }

    fn game(&mut self, Request { setup, history, .. }: &Request) -> Result<Game, Failure> {
        let read = |path: &str| match setup.files.get(path) {
            Some(text) => Ok(text.clone().into_bytes()),
            None => Err(InputError(format!("cannot read {}: it is not among the `files`", quoted(path)))),
        };
        let (known, mut game) = match self.game.take().filter(|(known, ..)| known == setup) {
            Some((_, known, game)) if history.starts_with(&known) => (known.len(), game),
            Some((.., game)) => (0, Game::starting_at(game.origin)),
            None => (0, Game::open(setup.spec.as_deref(), setup.fen.as_deref(), &read)?),
        };
        if known < history.len() {
            game.play(&history[known..].join(" "))?;
        }
        Ok(self.game.insert((setup.clone(), history.clone(), game)).2.clone())
    }

    fn describe(&mut self, request: &Request) -> Result<Value, Failure> {
        let mut game = self.game(request)?;
        request.text.iter().try_for_each(|moves| game.play(moves))?;
        let position = &game.position;
        Ok(json!({
            "spec": game.origin.spec.to_string(), "history": game.history(), "moves": game.moves(),
            "turn": position.seat() + 1, "isMidTurn": !position.is_settled(), "scores": position.scores(),
            "result": game.result(), "winner": game.winner(), "ending": position.ending(),
            "fen": position.fen(), "diagram": position.diagram(),
        }))
    }

    fn search(&mut self, request: &Request, player: Option<&[u8]>) -> Result<Value, Failure> {
        let position = &self.game(request)?.position;
        let new = || Kept { searcher: Searcher::new(clock), memory: request.memory, choices: Default::default() };
        let Kept { searcher, memory, choices } = self.searcher.get_or_insert_with(new);
        if choices.0 != request.options || choices.1.as_deref() != player {
            searcher.set_options(request.options(player)?)?;
            *choices = (request.options.clone(), player.map(<[u8]>::to_vec));
        }
        if std::mem::replace(memory, request.memory) != request.memory {
            searcher.new_game();
        }
        let stopper = &STOPPER.lock().insert(Stopper::default()).clone();
        let order = Order {
            position,
            limits: request.limits(searcher.options().overhead),
            among: request.among.as_ref().map(|words| words.iter().map(String::as_str).collect()),
            stopper,
            is_stoppable: request.is_stoppable,
            progress: Some(&|report| Page.tell(json!(report))),
        };
        Ok(json!(order.run(searcher)?))
    }

    /// Runs a line of the protocol, or takes a file by that name.
    fn execute(&mut self, text: &str, file: Option<&[u8]>) -> Result<Value, Failure> {
        let registry = registry()?;
        let (engine, files) = self.engine.get_or_insert_with(|| {
            let files = SharedFiles::default();
            let known = Arc::clone(&files);
            let read = move |path: &str| Ok(known.lock().get(path).ok_or(std::io::ErrorKind::NotFound)?.clone());
            (Engine::new(registry.clone(), clock).with_files(read), files)
        });
        *STOPPER.lock() = Some(engine.stopper());
        match file {
            Some(bytes) => drop(files.lock().insert(text.to_owned(), bytes.to_vec())),
            None => engine.execute(text, |reply| {
                Page.tell(reply.into());
                // A perft looks at no clock of its own accord.
                clock();
            }),
        }
        Ok(Value::Null)
    }

    fn serve_the_page(&mut self, name: &str, body: &[u8]) -> Result<Value, Failure> {
        let registry = registry()?;
        let (api, stopper) = self.page.get_or_insert_with(|| {
            let engine = Engine::new(registry.clone(), clock);
            let stopper = engine.stopper();
            (Api::with_engine(registry.clone(), engine, clock), stopper)
        });
        *STOPPER.lock() = Some(stopper.clone());
        api.call(name, body, &Page).map_err(Failure::usage)
    }
}
