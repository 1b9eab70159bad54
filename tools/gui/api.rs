//! What the page may ask for. Each request brings its whole game, so the server holds nothing that could be lost.
//!
//! No request names a path or a program, and the engine gets only text that the rules themselves have written.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Value, json};

use super::explorer::Keys;
use super::frame::Frame;
use super::report::Report;
use super::staff::Staff;
use super::{saved, sheet};
use crate::eval::FULL_SKILL;
use crate::game::scene::Draft;
use crate::game::{MOST_SEATS, Spec, choose, text};
use crate::protocol::Go;
use crate::tools::import::{Reader, ReplayedGame};
use crate::tools::records::{GameRecord, Ruleset, play_and_spell};
use crate::tools::review::{
    Adviser, Budget, Findings, Judgement, Listener, Profiles, Question, Resident, examine, review,
};
use crate::{Clock, Engine, Registry};

const LEVELS: [&str; 5] = ["random", "easy", "medium", "hard", "max"];
const MOST_LINES: usize = 8;

pub(super) const MOST_BODY_BYTES: usize = 64 << 20;

/// The page, while it waits for an answer.
pub trait Caller: Sync {
    /// Passes on what a search or a review has found so far.
    fn tell(&self, news: Value);

    /// Whether it has stopped waiting.
    fn is_gone(&self) -> bool;
}

/// Answers the page's calls. What they hold is between the page and this type, and changes with any release.
pub struct Api {
    registry: Registry,
    engines: Box<dyn Staff>,
    clock: Arc<dyn Clock>,
    /// A key by which a tab knows the file on the command line again, and that file's text.
    given: Option<(String, String)>,
    /// A large board takes a while to lay out, and nearly every request is about the same one as the last.
    last_rules: Mutex<Option<Ruleset>>,
}

/// Times are in milliseconds. Each call reads the fields that concern it.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Request {
    spec: String,
    files: BTreeMap<String, String>,
    fen: Option<String>,
    moves: Vec<String>,
    /// The moves that a search may choose from. None means all.
    among: Vec<String>,
    draft: Option<Draft>,
    record: Option<GameRecord>,
    records: Vec<GameRecord>,
    tab: u32,
    /// The key of the given file that this tab has opened.
    opened: Option<String>,
    level: Option<String>,
    skill: Option<u8>,
    seed: u32,
    lines: usize,
    movetime: Option<u32>,
    gametime: Option<u32>,
    /// For a review that goes on: what it has found for the move after these.
    later: Option<Judgement>,
    clocks: Vec<u32>,
    increment: u32,
}

struct Page<'a> {
    caller: &'a dyn Caller,
    is_replaced: &'a (dyn Fn() -> bool + Sync),
    wants_lines: bool,
    clock: &'a dyn Clock,
    began: Mutex<Duration>,
}

impl Listener for Page<'_> {
    fn begin(&self) {
        *self.began.lock() = self.clock.now();
    }

    fn hear(&self, analysis: &Findings) {
        if self.wants_lines {
            self.caller.tell(json!(analysis));
        }
    }

    fn is_gone(&self) -> bool {
        self.caller.is_gone() || (self.is_replaced)()
    }
}

impl Api {
    pub(super) fn new(
        registry: Registry,
        engines: Box<dyn Staff>,
        clock: Arc<dyn Clock>,
        given: Option<String>,
    ) -> Self {
        let key = |text: &str| format!("{:x}", BuildHasherDefault::<DefaultHasher>::new().hash_one(text));
        Self { registry, engines, clock, given: given.map(|text| (key(&text), text)), last_rules: Mutex::new(None) }
    }

    /// One that searches on the calling thread. Once a caller is gone, the engine's stopper must end the search.
    pub fn with_engine(registry: Registry, engine: Engine, clock: impl Clock + 'static) -> Self {
        Self::new(registry, Box::new(Mutex::new(Resident::new(engine))), Arc::new(clock), None)
    }

    /// Parts a body into its first line and the bytes after that.
    pub fn split(body: &[u8]) -> (&[u8], &[u8]) {
        body.split_at(body.iter().position(|&byte| byte == b'\n').map_or(body.len(), |end| end + 1))
    }

    /// The body is a line of JSON. For `open` and `decode`, a file's bytes follow it.
    pub fn call(&self, name: &str, body: &[u8], caller: &dyn Caller) -> Result<Value> {
        let (head, file) = Self::split(body);
        let request: Request = serde_json::from_slice(head).context("the request is malformed")?;
        match name {
            "welcome" => self.welcome(&request),
            "ping" => Ok(Value::Null),
            "decode" => Ok(text::decode(file).into()),
            "stage" => {
                let position = self.game(&request)?.positions()?.pop().context("a game has a start")?;
                let picture = position.picture();
                Ok(json!({"stage": picture.stage(), "draft": picture.draft()}))
            }
            "frame" => self.frame(&request),
            "spell" => Ok(self.game(&request)?.moves.into()),
            "draft" => self.draft(&request),
            "open" => self.open(&text::decode(file), self.rules(&request).ok()),
            "write" => {
                let record = request.record.context("the request lacks its record")?;
                Ok(sheet::write(ReplayedGame::of_record(&self.registry, record)?)?.into())
            }
            "report" => self.report(request.record.context("the request lacks its record")?),
            "profiles" => Ok(json!(self.profiles(request.records)?)),
            "index" => Ok(request.records.into_iter().map(|record| self.index(record).unwrap_or_default()).collect()),
            "explore" => self.explore(&request),
            "examine" => self.examine(&request, caller),
            "search" => self.search(&request, caller),
            "review" => self.review(&request, caller),
            _ => bail!("there is no such call"),
        }
    }

    fn welcome(&self, request: &Request) -> Result<Value> {
        let mut games = Vec::new();
        for game in self.registry.definitions() {
            let stage = self.registry.open(game.name)?.start().picture().stage();
            let seeded = game.keys.contains(&"seed");
            games.push(json!({"name": game.name, "title": stage.title, "settings": stage.settings, "seeded": seeded}));
        }
        let open = |text: &str| self.open(text, None).unwrap_or_else(|error| json!([{"error": format!("{error:#}")}]));
        let unopened = self.given.as_ref().filter(|(key, _)| request.opened.as_ref() != Some(key));
        let (key, given) = unopened.map(|(key, text)| (key, open(text))).unzip();
        Ok(
            json!({"games": games, "engine": self.engines.name(), "given": given, "givenKey": key, "mostBytes": MOST_BODY_BYTES}),
        )
    }

    fn rules(&self, request: &Request) -> Result<Ruleset> {
        let spec: Spec = request.spec.parse()?;
        let last = self.last_rules.lock().clone().filter(|rules| rules.spec == spec && rules.files == request.files);
        let rules = last.map_or_else(|| Ruleset::with_files(&self.registry, spec, request.files.clone()), Ok)?;
        *self.last_rules.lock() = Some(rules.clone());
        Ok(rules)
    }

    fn game(&self, request: &Request) -> Result<ReplayedGame> {
        let rules = self.rules(request)?;
        let (start, fen) = rules.set_up(request.fen.as_deref())?;
        let moves = play_and_spell(&mut start.clone(), &request.moves)?;
        Ok(ReplayedGame { record: GameRecord::default(), rules, start, fen, moves })
    }

    fn frame(&self, request: &Request) -> Result<Value> {
        let ReplayedGame { start: mut position, mut moves, .. } = self.game(request)?;
        let last = moves.pop();
        position.play_words(&moves)?;
        Ok(serde_json::to_value(Frame::new(&position, last.as_ref())?)?)
    }

    fn draft(&self, request: &Request) -> Result<Value> {
        let (game, draft) = (self.game(request)?, request.draft.as_ref().context("the request lacks its draft")?);
        let fen = game.start.picture().write_draft(draft);
        let fault = match game.rules.variant.read_fen(&fen) {
            Ok(position) => position.ending().map(|reason| format!("the game is over here: {reason}")),
            Err(error) => Some(error.to_string()),
        };
        Ok(json!({"fen": fen, "fault": fault}))
    }

    fn open(&self, text: &str, likely: Option<Ruleset>) -> Result<Value> {
        let reader = Reader { registry: &self.registry, required: None, likely };
        let entry = |game: Result<ReplayedGame>| match game.and_then(saved::prepare) {
            Ok(record) => json!({ "record": record }),
            Err(error) => json!({ "error": format!("{error:#}") }),
        };
        let entries: Vec<Value> = reader.games(text)?.map(entry).collect();
        ensure!(!entries.is_empty(), "it holds no game");
        Ok(entries.into())
    }

    /// A record from the page with all its keys checked, and its game.
    fn prepared(&self, record: GameRecord) -> Result<ReplayedGame> {
        ReplayedGame::of_record(&self.registry, saved::prepare(ReplayedGame::of_record(&self.registry, record)?)?)
    }

    fn report(&self, record: GameRecord) -> Result<Value> {
        let game = self.prepared(record.clone())?;
        let text = sheet::write(self.prepared(record.clone())?)?;
        Ok((Report::default().part(&game, &game.record, &text)? + &Report::summary(&self.profiles(vec![record])?))
            .into())
    }

    fn profiles(&self, records: Vec<GameRecord>) -> Result<Profiles> {
        let mut profiles = Profiles::default();
        for (number, record) in (1..).zip(records) {
            let game = self.prepared(record)?;
            profiles.add(number, &game, saved::judgements(&game.record).iter().map(Option::as_ref))?;
        }
        Ok(profiles.with_trends())
    }

    /// The explorer's key of each position of a game.
    fn index(&self, record: GameRecord) -> Result<Value> {
        let game = ReplayedGame::of_record(&self.registry, record)?;
        let keys = Keys::new(&game.rules);
        Ok(game.positions()?.iter().map(|position| keys.of(position)).collect())
    }

    /// That of a position, and each legal move with the key that it leads to.
    fn explore(&self, request: &Request) -> Result<Value> {
        let game = self.game(request)?;
        let (keys, position) = (Keys::new(&game.rules), game.positions()?.pop().context("a game has a start")?);
        let step = |action| (position.write_move(action), keys.of(&position.after(action)));
        Ok(
            json!({"key": keys.of(&position), "moves": position.legal_moves().into_iter().map(step).collect::<Vec<_>>()}),
        )
    }

    /// Takes the tab's engine from whatever it was doing.
    fn with_engine_of(
        &self,
        request: &Request,
        caller: &dyn Caller,
        work: &dyn Fn(&mut dyn Adviser, &Page) -> Result<Value>,
    ) -> Result<Value> {
        self.engines.with(request.tab, &|engine, is_replaced| {
            let (wants_lines, clock) = (request.lines > 0, &*self.clock);
            let page = Page { caller, is_replaced, wants_lines, clock, began: Mutex::default() };
            // Someone who steps quickly through a game has already moved on.
            ensure!(!page.is_gone(), "a later request has taken the engine");
            work(engine, &page)
        })
    }

    fn examine(&self, request: &Request, caller: &dyn Caller) -> Result<Value> {
        let (game, time) = (self.game(request)?, Duration::from_millis(request.movetime.unwrap_or(0).into()));
        self.with_engine_of(request, caller, &|engine, page| {
            let verdict = examine(engine, &game, time, page)?;
            ensure!(!page.is_gone(), "a later request has taken the engine");
            Ok(json!(verdict))
        })
    }

    fn search(&self, request: &Request, caller: &dyn Caller) -> Result<Value> {
        let game = self.game(request)?;
        let last = game.positions()?.pop().filter(|last| last.outcome().is_none()).context("the game is over")?;
        let legal = last.legal_moves().into_iter().map(|action| last.write_move(action));
        let search_moves = legal.filter(|word| request.among.contains(word)).collect();
        let level = choose("the level", request.level.as_deref().unwrap_or("max"), &LEVELS.map(|name| (name, name)))?;
        let mut go = Go { movetime: request.movetime.map(i64::from), search_moves, ..Go::default() };
        for (seat, &time) in request.clocks.iter().enumerate().take(MOST_SEATS) {
            (go.times[seat], go.increments[seat]) = (Some(time.into()), Some(request.increment.into()));
        }
        ensure!(go.movetime.is_some() || request.clocks.len() == game.start.seats(), "a search needs a time");
        let lines = request.lines.clamp(1, MOST_LINES);
        let (skill_level, seed) = (request.skill.unwrap_or(FULL_SKILL).min(FULL_SKILL), request.seed);
        let question = Question { game: &game, moves: &game.moves, go, level, skill_level, lines, seed };
        self.with_engine_of(request, caller, &|engine, page| {
            let (word, analysis) = engine.ask(&question, page)?;
            // As in a match, an engine is charged from `go` to its move, and not for being started or reached.
            let milliseconds = self.clock.now().saturating_sub(*page.began.lock()).as_millis();
            Ok(json!({"word": word, "analysis": analysis, "milliseconds": milliseconds}))
        })
    }

    fn review(&self, request: &Request, caller: &dyn Caller) -> Result<Value> {
        let game = self.game(request)?;
        let time = |milliseconds: u32| Duration::from_millis(milliseconds.into());
        let budget = request.gametime.map(time).map(Budget::Game).or(request.movetime.map(time).map(Budget::Move));
        let budget = budget.context("a review needs a time")?;
        self.with_engine_of(request, caller, &|engine, page| {
            review(engine, &*self.clock, &game, budget, request.later.clone(), page, |index, judgement| {
                caller.tell(json!({"index": index, "judgement": judgement}));
            })?;
            Ok(Value::Null)
        })
    }
}
