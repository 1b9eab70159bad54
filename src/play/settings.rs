//! From the options, in which much may be `auto`, to the settings of one search.

use std::fmt::{self, Display};
use std::sync::Arc;

use super::{Error, Options, Position};
use crate::eval::{Evaluator, Ladder, Linear, Network, PlayerFile, Rung, WeightsFile, network};
use crate::game::{Algorithm, Level, Plan};
use crate::search::{Limits, Settings};

/// The options as they apply to one game.
pub struct Resolved {
    /// With nothing left on `auto`.
    pub settings: Settings,
    plan: Plan,
    /// The player's own.
    ladder: Option<Arc<Ladder>>,
    /// What searches when a depth is asked for.
    counting_turns: Algorithm,
    /// The options that do not fit the game, and count as `auto`.
    pub misfits: Vec<Misfit>,
}

/// An option that does not fit a game.
pub struct Misfit {
    cause: String,
    fallback: &'static str,
}

impl Display for Misfit {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}; using {}", self.cause, self.fallback)
    }
}

impl Resolved {
    /// The limits, held within the level's.
    pub fn capped(&self, limits: Limits) -> Limits {
        // A skill level sets its own budget, and this only says that it ends.
        let skill_nodes = self.settings.skill.map(|rung| 2 * u64::from(rung.nodes) + 1);
        limits.capped(self.plan.depth, self.plan.nodes.or(skill_nodes))
    }

    /// The settings of a search within these limits. To MCTS a depth is no number of turns, so it gives way.
    pub(super) fn within(&self, limits: Limits) -> Settings {
        let algorithm = if limits.depth.is_some() { self.counting_turns } else { self.settings.algorithm };
        Settings { algorithm, ..self.settings.clone() }
    }

    #[cfg(test)]
    pub(super) fn impose(&mut self, settings: Settings) {
        (self.counting_turns, self.settings) = (settings.algorithm, settings);
    }

    /// The network or the weights that judge, every search parameter, and any ranking and ladder, as one file for
    /// EvalFile.
    pub fn player(&self, position: &Position) -> PlayerFile {
        let mut player = match &self.settings.evaluator {
            Evaluator::Network(network) => PlayerFile::from(Network::clone(network)),
            Evaluator::Linear(linear) => {
                let evaluation = &position.evaluations()[linear.evaluation];
                let terms =
                    evaluation.term_names().into_iter().enumerate().map(|(term, name)| (name, linear.weight(term)));
                let own = WeightsFile::built_in(position.game_name(), evaluation);
                // Naming an evaluation would end the playouts.
                let is_used = !(self.settings.algorithm == Algorithm::Mcts && self.settings.playouts);
                let (evaluation, terms) = (own.evaluation.filter(|_| is_used), terms.filter(|_| is_used).collect());
                PlayerFile::from(WeightsFile { evaluation, scale: 1.0, terms, ..own })
            }
        };
        player.weights.ranking.clone_from(&self.settings.ranking);
        player.weights.ladder.clone_from(&self.ladder);
        player.with_parameters(self.settings.parameters)
    }

    /// Refuses the first misfit.
    pub fn check(&self) -> Result<(), Error> {
        self.misfits.first().map_or(Ok(()), |misfit| Err(Error::Option(misfit.cause.clone())))
    }
}

impl Options {
    /// What these options mean in the game of a position.
    pub fn resolve(&self, position: &Position) -> Resolved {
        const BUILT_IN: &str = "the built-in weights";
        let plan = match self.level {
            Level::Random => Plan::of(Algorithm::Random),
            level => position.plan(level),
        };
        let (facts, mut misfits) = (position.history.facts(), Vec::new());
        let (game, evaluations) = (facts.name, facts.evaluations);
        let mut misfit = |cause, fallback| misfits.push(Misfit { cause, fallback });
        let built_in = facts.player.and_then(|bytes| PlayerFile::built_in(bytes).ok());
        let given = self.player.as_ref().filter(|player| player.weights.game == game);
        // What the given player lacks comes from the built-in one.
        let players = || given.into_iter().chain(&built_in);

        let sight = players().any(|player| player.network.is_some()).then(|| position.sight()).flatten();
        let fits =
            |player: &&PlayerFile| player.network.as_ref().is_some_and(|held| held.check(sight.as_ref()).is_ok());
        let network = players().find(fits).and_then(|player| player.network.clone());
        let exists = |name: &&str| match *name {
            network::NAME => network.is_some(),
            _ => evaluations.iter().any(|evaluation| evaluation.name == *name),
        };
        let chosen = self.evaluation.filter(exists);
        if let (Some(name), None) = (self.evaluation, chosen) {
            let scope = if name == network::NAME { " for this board and number of seats" } else { "" };
            misfit(format!("{game} has no Eval {name}{scope}"), "auto");
        }
        if let (Some(foreign), None) = (&self.player, given) {
            misfit(format!("the EvalFile is for {}, not {game}", foreign.weights.game), BUILT_IN);
        }

        let held = given.and_then(PlayerFile::evaluation);
        // Naming an evaluation would end the playouts of Search `mcts`.
        let own_choice = plan.evaluation.filter(|_| self.algorithm != Some(Algorithm::Mcts));
        let named = match self.level {
            Level::Max => chosen.or(held.filter(exists)).or(own_choice),
            _ => chosen.or(plan.evaluation).or(held.filter(exists)),
        };
        let place = evaluations.iter().position(|evaluation| Some(evaluation.name) == named).unwrap_or(0);
        let own = WeightsFile::built_in(game, &evaluations[place]);
        let evaluator = if let Some(network) = network.filter(|_| named.is_none_or(|name| name == network::NAME)) {
            Evaluator::Network(network)
        } else {
            let files = players().map(|player| &player.weights).filter(|file| file.evaluation == own.evaluation);
            let linear = files.chain([&own]).find_map(|file| Linear::from_file(evaluations, place, file).ok());
            Evaluator::Linear(linear.expect("registration reads every built-in weights file"))
        };
        let used = evaluator.name(evaluations);
        if given.is_some_and(|player| player.network.is_some() && !fits(&player)) {
            misfit("the EvalFile's network cannot judge this board and number of seats".to_owned(), used);
        } else if let Some(held) = held.filter(|&held| held != used) {
            misfit(format!("the EvalFile is for Eval {held}, not {used}"), BUILT_IN);
        }

        let forecaster = (facts.seats > 2).then(|| match evaluator.place() {
            None | Some(0) => evaluator.clone(),
            _ => Evaluator::Linear(Linear::built_in(evaluations, 0)),
        });
        // The built-in player's search goes with its own evaluation.
        let tuned = built_in.as_ref().filter(|player| player.evaluation().is_none_or(|name| name == used));
        let usual = || {
            tuned.iter().fold(own.adjust(position.history.parameters()), |usual, player| player.weights.adjust(usual))
        };
        let mut parameters =
            given.iter().fold(plan.parameters.unwrap_or_else(usual), |usual, player| player.weights.adjust(usual));
        parameters.set_all(&self.parameters);
        // A whole player was tuned with its own ranking or with none, and so was a level with a search of its own.
        let is_whole = given.is_some_and(|player| player.network.is_some() && player.weights.shapes_the_search());
        let inherited = tuned.map_or(&own, |player| &player.weights).ranking.clone();
        let inherited = inherited.filter(|_| !is_whole && self.level == Level::Max);
        let ranking = given.and_then(|player| player.weights.ranking.clone()).or(inherited);
        // Playouts are for a game that has nothing better. With a network, MCTS beats a search that takes several
        // opponents for one, but it cannot tell a large margin from a small one.
        let has_learned = self.level == Level::Max && plan.evaluation.is_none() && evaluator.place().is_none();
        let counting_turns =
            if has_learned && plan.algorithm == Algorithm::Mcts { Algorithm::AlphaBeta } else { plan.algorithm };
        let planned =
            if has_learned && facts.seats > 2 && !facts.plays_for_margin { Algorithm::Mcts } else { counting_turns };
        let algorithm = self.algorithm.unwrap_or(planned);
        let ladder = players().map(|player| &player.weights).chain([&own]).find_map(|file| file.ladder.clone());
        let settings = Settings {
            level: self.level,
            skill: self.rung(ladder.as_deref(), algorithm),
            algorithm,
            automatic: self.algorithm.is_none(),
            evaluator,
            forecaster,
            playouts: named.is_none() && !(has_learned && self.algorithm.is_none()),
            parameters,
            ranking,
            threads: self.threads,
            lines: self.lines,
            seed: self.seed,
            table_path: self.table_path.clone(),
            solving: false,
        };
        Resolved { settings, plan, ladder, counting_turns: self.algorithm.unwrap_or(counting_turns), misfits }
    }

    /// The classic players and the random mover stay as they are.
    fn rung(&self, ladder: Option<&Ladder>, algorithm: Algorithm) -> Option<Rung> {
        if self.level != Level::Max || algorithm == Algorithm::Random {
            return None;
        }
        // What most games search in a few hundredths of a second.
        let usual = || Ladder::usual(if algorithm == Algorithm::Mcts { 2000 } else { 30_000 });
        ladder.cloned().unwrap_or_else(usual).0.get(usize::from(self.skill_level)).copied()
    }
}
