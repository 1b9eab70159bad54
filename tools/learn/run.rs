//! The rounds of a run: play, train, try search rules, and promote the candidate if it wins a match.

use std::io::Write;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde_json::json;

use super::contest::Contest;
use super::folder::{Folder, Journal, Round, SPARE};
use super::ladder::Calibrator;
use super::pace::{self, Pace};
use super::pupil::Pupil;
use super::school::School;
use super::{LearnArguments, trials};
use crate::eval::network::{SUMS, Sight, checksum};
use crate::eval::{PlayerFile, centipawns};
use crate::game::{Parameters, Random};
use crate::process::system;
use crate::tools::records::Ruleset;
use crate::tools::train::contestant::{Contestant, plain_options};
use crate::tools::train::network::shapes;
use crate::tools::train::play;
use crate::tools::train::pool::Pool;
use crate::tools::train::ranking::Ranker;
use crate::{Limits, Options, Registry, testing};

/// When the kinds of tuples are compared, as a share of the run.
const TIME_TO_CHOOSE: f64 = 0.08;
const FEWEST_ROTATIONS: u64 = 12;

pub(super) struct Run<'a> {
    arguments: &'a LearnArguments,
    school: School<'a>,
    folder: Folder,
    pub journal: Journal,
    best: PlayerFile,
    pupil: Pupil,
    parameters: Parameters,
    random: Random,
    /// What is kept back from the rounds.
    time_for_levels: Duration,
}

impl<'a> Run<'a> {
    pub fn open(
        arguments: &'a LearnArguments,
        registry: &'a Registry,
        rules: &'a Ruleset,
        sight: &'a Sight,
        pool: &'a Pool,
    ) -> Result<Self> {
        // Random games stand for the rules, which are code and have no version.
        let games: Vec<_> = (0..8).map(|seed| testing::random_game(&rules.variant, seed)).collect();
        let ends: Vec<_> = games.iter().filter_map(|game| game.last()).map(|end| (end, end.outcome())).collect();
        let board = sight.frame.map(|frame| format!("{:016x} {}", frame.fingerprint, sight.counts));
        let rules_mark = format!("{:016x}", checksum(format!("{ends:?}").as_bytes()));
        let subject =
            json!({ "game": rules.spec.to_string(), "files": rules.files, "rules": rules_mark, "board": board });
        let mut school = School::new(registry, rules, sight, pool, &games)?;

        let is_from_scratch = arguments.from.as_deref() == Some("scratch");
        let read = |path: Option<&Path>| -> Result<(PlayerFile, Parameters)> {
            let (mut options, start) = (plain_options(), rules.variant.start());
            if let Some(path) = path {
                options.set("EvalFile", &path.to_string_lossy(), registry, &system::host())?;
            }
            let resolved = options.resolve(&start);
            resolved.check()?;
            Ok((resolved.player(&start), resolved.settings.parameters))
        };
        let from = arguments.from.as_ref().filter(|_| !is_from_scratch).map(Path::new);
        // A bad --from is refused before the folder is touched.
        let first = read(from).context("--from");
        let first = if arguments.resume { first } else { Ok(first?) };
        let (folder, journal) = Folder::open(&arguments.out, &subject, arguments.resume)?;
        let mut random =
            play::stream(arguments.seed, &[journal.as_ref().map_or(0, |journal| journal.rounds.len() as u64)]);

        let [stored_best, stored_latest] = folder.players();
        let (mut best, mut parameters) = stored_best.as_deref().map_or(first, |path| read(Some(path)))?;
        // Playouts would take a whole round for a few games, so a game that has nothing else starts from scratch too.
        let is_from_scratch = is_from_scratch || best.evaluation().is_none();
        let mut journal = journal
            .unwrap_or_else(|| Journal::new(subject, is_from_scratch, !is_from_scratch && best.network.is_some()));
        // What a short try has settled must not bind the long run that follows it.
        if !journal.is_trained && journal.seconds < TIME_TO_CHOOSE * 60.0 * arguments.minutes {
            (journal.has_chosen, journal.youth) = (false, 1.0);
        }
        let mut network = best.network.clone().filter(|_| stored_best.is_some() || !journal.is_from_scratch);
        let mut ranking = best.weights.ranking.clone().filter(|_| network.is_some());
        if let Some(path) = stored_latest {
            let (latest, own) = read(Some(&path)).context(SPARE)?;
            (network, parameters, ranking) = (latest.network, own, latest.weights.ranking);
        } else if network.is_none() && (journal.is_from_scratch || parameters.reverse_futility_depth == 0) {
            parameters = trials::usual_parameters();
        }
        trials::prepare(&mut parameters);
        school.ranker = Ranker::new(ranking.as_deref());
        let pupil = if let Some(network) = &network {
            Pupil::of(network)
        } else {
            let shape = shapes(&rules.variant, sight).into_iter().next();
            Pupil::blank(
                shape.context("the board has too many places for a network, which sees at most 512")?,
                &mut random,
            )
        };
        if journal.is_from_scratch && stored_best.is_none() {
            best = PlayerFile::from(pupil.network(school.game)).with_parameters(parameters);
        }
        folder.save_journal(&journal, &best)?;
        if stored_best.is_none() {
            folder.save_best(&best)?;
        }
        let time_for_levels = pace::for_skill_levels(journal.seconds, 60.0 * arguments.minutes);
        Ok(Self { arguments, school, folder, journal, best, pupil, parameters, random, time_for_levels })
    }

    /// Returns whether it finished a round.
    pub fn round(&mut self, output: &mut dyn Write) -> Result<bool> {
        let (total, threads) =
            (60.0 * self.arguments.minutes - self.time_for_levels.as_secs_f64(), self.school.pool.threads);
        let Some(mut pace) = Pace::of(self.journal.seconds, total, threads, self.journal.is_trained) else {
            return Ok(false);
        };
        pace.youth = pace.youth.min(self.journal.youth);
        self.journal.youth = pace.youth;
        pace.nodes = self.school.nodes_for(&self.best, pace.nodes);
        let (started, spinner) = (Instant::now(), system::spinner());
        let number = self.journal.rounds.len() + 1;
        let round = self.work(&pace, &|step| {
            spinner.set_message(format!("round {number}, {:.0}% of the time: {step}", 100.0 * pace.progress));
        });
        spinner.finish_and_clear();
        self.journal.seconds += started.elapsed().as_secs_f64();
        let Some(round) = round? else { return self.folder.save_journal(&self.journal, &self.best).map(|()| false) };
        let round = Round { seconds: self.journal.seconds, ..round };
        let summary = round.summary();
        self.journal.rounds.push(round);
        self.folder.save_journal(&self.journal, &self.best)?;
        writeln!(output, "round {number}, {summary}")?;
        Ok(true)
    }

    /// Gives the best player a ladder of its own, if the time is enough for that.
    pub fn space_the_levels(&mut self, output: &mut dyn Write) -> Result<()> {
        if self.journal.spaced_after == self.journal.rounds.len() {
            return Ok(());
        }
        let (contest, spinner) = (Contest { opening_moves: 0, ..self.contest() }, system::spinner());
        spinner.set_message("spacing the skill levels");
        let found = Calibrator { contest, player: &self.best }.run(self.time_for_levels);
        spinner.finish_and_clear();
        let Some(found) = found? else {
            return Ok(writeln!(output, "the skill levels stay as they were; the command ladder spaces them")?);
        };
        self.best.weights.ladder = Some(found.ladder.clone());
        self.folder.save_best(&self.best)?;
        let spent = (self.journal.seconds + self.time_for_levels.as_secs_f64()).min(60.0 * self.arguments.minutes);
        (self.journal.seconds, self.journal.spaced_after) =
            (self.journal.seconds.max(spent), self.journal.rounds.len());
        self.folder.save_journal(&self.journal, &self.best)?;
        Ok(writeln!(output, "{}", found.summary())?)
    }

    fn work(&mut self, pace: &Pace, show: &dyn Fn(&str)) -> Result<Option<Round>> {
        show("playing itself");
        let command = self.arguments.selfplay_with.as_deref();
        // A network that knows nothing searches so fast that it may beat the first candidates, and teaches them little.
        let is_stuck = self.journal.is_from_scratch && self.journal.rounds.iter().all(|round| !round.promoted);
        let teacher = match self.folder.players() {
            [_, Some(latest)] if is_stuck => (&self.player(&self.pupil), latest),
            _ => (&self.best, self.folder.path.join(Folder::BEST)),
        };
        self.school.play(&self.folder, teacher, pace, self.journal.rounds.len(), command, self.random.bits())?;
        show("training");
        let was_ranked = self.school.ranker.ranking().is_some();
        let positions = self.school.read(&self.folder, pace)?;
        if !was_ranked && self.school.ranker.ranking().is_some() {
            trials::suit_a_ranking(&mut self.parameters);
        }
        let known = self.school.positions_in_all_symmetries();
        self.pupil.fit(known, self.best.network.as_deref(), &self.journal.rounds, &mut self.random);
        let Some(mut loss) =
            self.school.teach(&mut self.pupil, positions, pace.for_training(), pace.rate, &mut self.random)?
        else {
            return Ok(None);
        };
        if !self.journal.has_chosen && pace.progress >= TIME_TO_CHOOSE {
            show("comparing kinds of network");
            loss = self.choose_tuples(pace)?.unwrap_or(loss);
        }
        show("trying search rules");
        self.try_parameters(pace)?;
        show("playing the best so far");
        let candidate = self.player(&self.pupil);
        let (score, games) = self.score(pace.for_the_match(), [&candidate, &self.best])?;
        if self.school.pool.halt.is_raised() {
            return Ok(None);
        }
        self.folder.save_latest(&candidate)?;
        let (promoted, mut elo) = (score > 0.5, self.journal.rounds.last().map_or(0.0, |round| round.elo));
        if promoted {
            self.folder.save_best(&candidate)?;
            // A clean sweep counts as if one more game had been drawn.
            (self.best, elo) =
                (candidate, elo + f64::from(centipawns((score * games as f64 + 0.5) / (games as f64 + 1.0))));
        }
        let width = SUMS * self.pupil.shape.blocks;
        Ok(Some(Round { seconds: 0.0, nodes: pace.nodes, positions, width, loss, score, games, promoted, elo }))
    }

    /// Trains a new network of each design on the same games, and goes on with the one that wins at equal time. Gives
    /// its loss if it is not the one that the run has had so far.
    fn choose_tuples(&mut self, pace: &Pace) -> Result<Option<f64>> {
        let designs = shapes(&self.school.rules.variant, self.school.sight);
        let mut pupils = Vec::new();
        for shape in designs.iter().filter(|_| designs.len() > 1) {
            let mut pupil = Pupil::blank(shape.clone(), &mut self.random);
            let loss =
                self.school.teach(&mut pupil, usize::MAX, 2 * pace.for_training(), pace.rate, &mut self.random)?;
            pupils.extend(loss.map(|loss| (pupil, loss)));
        }
        self.journal.has_chosen = !self.school.pool.halt.is_raised();
        let Ok([usual, other]) = <[_; 2]>::try_from(pupils) else { return Ok(None) };
        let players = [&other.0, &usual.0].map(|pupil| self.player(pupil));
        let (score, _) = self.score(5 * pace.for_the_match(), players.each_ref())?;
        let (winner, loss) = if score > 0.5 { other } else { usual };
        Ok((winner.shape.tuples != self.pupil.shape.tuples).then(|| {
            self.pupil = winner;
            loss
        }))
    }

    /// A pupil's network with the run's search.
    fn player(&self, pupil: &Pupil) -> PlayerFile {
        let mut player = PlayerFile::from(pupil.network(self.school.game)).with_parameters(self.parameters);
        player.weights.ranking = self.school.ranker.ranking();
        player.weights.ladder.clone_from(&self.best.weights.ladder);
        player
    }

    fn try_parameters(&mut self, pace: &Pace) -> Result<()> {
        // Pruning shows its worth only in a search that is a few turns deep.
        let player = self.contestant(&self.player(&self.pupil), 3 * self.school.move_time)?;
        let (contest, seed) = (self.contest(), self.random.bits());
        let (trials, parameters) = (self.journal.trials.clone(), self.parameters);
        let pair = |number| trials.pair(parameters, &mut play::stream(seed, &[number]));
        let leads =
            contest.leads(pace.for_trials(), 0, |number| pair(number).map(|own| player.with_parameters(own)))?;
        for (number, lead) in leads {
            self.journal.trials.record(parameters, pair(number), lead);
        }
        self.journal.trials.settle(&mut self.parameters);
        Ok(())
    }

    /// By time, since a wider network or a sharper search must pay for itself.
    fn score(&self, time: Duration, players: [&PlayerFile; 2]) -> Result<(f64, usize)> {
        let [first, second] = players.map(|player| self.contestant(player, self.school.move_time));
        self.contest().score(time, FEWEST_ROTATIONS, &[first?, second?])
    }

    fn contestant(&self, player: &PlayerFile, time: Duration) -> Result<Contestant> {
        let options = Options { player: Some(player.clone()), ..plain_options() };
        Contestant::new(&options, Limits::movetime(time), self.school.rules)
    }

    fn contest(&self) -> Contest<'a> {
        let School { registry, rules, pool, opening_moves, .. } = self.school;
        Contest { registry, rules, pool, opening_moves, seed: self.random.clone().bits() }
    }
}
