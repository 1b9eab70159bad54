//! A genetic algorithm that tunes the weights of a linear evaluation.
//!
//! A chromosome has a gene for every weight but the first, which is fixed. Its fitness is (3 × wins + draws)² against
//! a partly random opponent with the default genes, both looking one turn ahead.

use std::io::Write;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Chart, MOST_STEPS, Method, Shared, Subject};
use crate::eval::WeightsFile;
use crate::game::{Algorithm, Level, Random};
use crate::search::Limits;
use crate::tools::openings::Start;
use crate::tools::records::Ruleset;
use crate::tools::train::calibration::best_factor;
use crate::tools::train::contestant::{Contestant, plain_options};
use crate::tools::train::parse_share;
use crate::tools::train::play::{self, Playground, fraction, result_for};
use crate::tools::train::pool::Pool;
use crate::{Options, Registry};

/// Genes are hundredths, from 0 up to, but not including, 10.
type Chromosome = Vec<u16>;
const GENE_UNIT: f64 = 100.0;
const GENE_VALUES: u16 = 1000;
const DEFAULT_GENE: u16 = 100;
/// One chromosome in this many starts at the defaults: 5 of 30.
const DEFAULTS_ONE_IN: usize = 6;
/// The fittest go on unchanged, and are measured again.
const SURVIVORS: usize = 2;
/// Games of the winner against itself, which set the scale of its weights.
const CALIBRATION_GAMES: u64 = if cfg!(any(test, fuzzing)) { 4 } else { 1000 };
/// Scores are whole numbers. A scale at which a default gene counts for less than this would round the player away.
const LEAST_CENTIPAWNS: f64 = 0.5;

/// Keep apart the random numbers of different uses.
const FOUNDING: u64 = 0;
const OPENING: u64 = 1;
const BREEDING: u64 = 2;
const CALIBRATING: u64 = 3;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The game, with its settings after a colon
    #[arg(long, value_name = "SPEC")]
    game: String,
    /// Generations in all
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = value_parser!(u32).range(1..=MOST_STEPS))]
    generations: u32,
    /// Chromosomes in a generation
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = value_parser!(u16).range(4..=1000))]
    population: u16,
    /// Games for each chromosome in each generation, rounded up to whole rotations of the seats
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u16).range(1..=10_000))]
    games: u16,
    /// The chance that the opponent starts a turn with a random move
    #[arg(long, value_name = "SHARE", default_value_t = 0.1, value_parser = parse_share)]
    noise: f64,
    /// The chance that a child's gene is drawn afresh
    #[arg(long, value_name = "SHARE", default_value_t = 0.03, value_parser = parse_share)]
    mutation: f64,
    #[command(flatten)]
    shared: Shared,
}

impl Arguments {
    pub fn run(&self, registry: &Registry, output: &mut dyn Write) -> Result<ExitCode> {
        let rules = Ruleset::open(registry, &self.game).context("--game")?;
        let subject = Subject::new(registry, rules.clone(), &self.shared, plain_options(), "classic")?;
        let method = Evolution::new(self, registry, &subject)?;
        self.shared.tune(&method, &subject, self.generations, &Pool::new(self.shared.threads), output)
    }
}

#[derive(Serialize, Deserialize)]
struct Population {
    /// The first is the fittest of the generation before.
    chromosomes: Vec<Chromosome>,
}

struct Evolution<'a> {
    arguments: &'a Arguments,
    registry: &'a Registry,
    subject: &'a Subject,
    /// The fixed weight, then what each gene is multiplied by.
    units: Vec<f64>,
    greedy: Contestant,
}

impl<'a> Evolution<'a> {
    fn new(arguments: &'a Arguments, registry: &'a Registry, subject: &'a Subject) -> Result<Self> {
        let mut units: Vec<f64> = subject.start.terms.iter().map(|&(_, weight)| weight).collect();
        ensure!(units.len() > 1, "{} has one weight, and the first is never evolved", subject.evaluation.name);
        // Weights that are in the range of genes are genes. Others are multiplied by theirs.
        if units[1..].iter().all(|weight| (0.0..f64::from(GENE_VALUES) / GENE_UNIT).contains(weight)) {
            units[1..].fill(1.0);
        } else {
            units = subject.start.values(subject.evaluation)?;
        }
        let options = Options {
            level: Level::Easy,
            algorithm: Some(Algorithm::Greedy),
            evaluation: Some(subject.evaluation.name),
            ..plain_options()
        };
        let greedy = Contestant::new(&options, Limits::default(), &subject.rules)?;
        Ok(Self { arguments, registry, subject, units, greedy })
    }

    fn values(&self, genes: &[u16]) -> Vec<f64> {
        let factors = std::iter::once(1.0).chain(genes.iter().map(|&gene| f64::from(gene) / GENE_UNIT));
        factors.zip(&self.units).map(|(factor, unit)| factor * unit).collect()
    }

    fn defaults(&self) -> Chromosome {
        vec![DEFAULT_GENE; self.units.len() - 1]
    }

    fn contestant(&self, genes: &[u16], noise: f64) -> Contestant {
        Contestant { noise, ..self.greedy.with_weights(self.subject.file(self.values(genes), 1.0)) }
    }

    fn stream(&self, numbers: &[u64]) -> Random {
        play::stream(self.arguments.shared.seed, numbers)
    }

    fn start(&self, moves: usize, numbers: &[u64]) -> Result<Start> {
        play::opening(self.registry, &self.subject.rules, moves, &mut self.stream(numbers))
    }

    /// Three for a win and one for a draw, as a share of the most that can be had.
    fn points(
        playground: &mut Playground,
        starts: &[Start],
        player: &Contestant,
        opponent: &Contestant,
    ) -> Result<f64> {
        let mut results = Vec::new();
        for start in starts {
            results.extend(playground.rotate(start, player, opponent)?);
        }
        let points = results.iter().map(|&result| [0.0, 1.0, 3.0][(2.0 * result) as usize]);
        Ok(points.sum::<f64>() / (3 * results.len()) as f64)
    }

    /// The factor that turns the chromosome's scores into `cp`, unless halted.
    fn scale(&self, genes: &[u16], pool: &Pool) -> Result<Option<f64>> {
        let (player, moves) = (self.contestant(genes, 0.0), play::usual_opening_moves(&self.subject.rules));
        let evaluator = player.settings(&self.subject.rules).evaluator;
        let play_one = |playground: &mut Playground, game| {
            let (start, mut scores) = (self.start(moves, &[CALIBRATING, game])?, Vec::new());
            let outcome = playground.play(
                &start,
                &vec![&player; start.position.seats()],
                Some(&mut |position, _, _| {
                    if position.is_settled() {
                        scores.push((position.evaluate(&evaluator, position.seat()), position.seat()));
                    }
                }),
            )?;
            let seats = start.position.seats();
            Ok(scores.into_iter().map(move |(score, seat)| (score as f32, result_for(outcome, seat, seats) as f32)))
        };
        let games = pool.map(0..CALIBRATION_GAMES, play_one)?;
        Ok(games.map(|games| best_factor(&games.into_iter().flatten().collect::<Vec<_>>())))
    }
}

fn random_gene(random: &mut Random) -> u16 {
    random.below(GENE_VALUES.into()) as u16
}

/// Picks with a chance in proportion to fitness.
fn spin_wheel(fitness: &[f64], random: &mut Random) -> usize {
    let mut left = fraction(random) * fitness.iter().sum::<f64>();
    let reached = fitness.iter().position(|share| {
        left -= share;
        left < 0.0
    });
    reached.unwrap_or_else(|| random.below(fitness.len()))
}

/// The next generation: the survivors, then children that take each gene from one of two parents.
fn breed(parents: &[Chromosome], fitness: &[f64], mutation: f64, random: &mut Random) -> Vec<Chromosome> {
    let mut ranking: Vec<_> = (0..parents.len()).collect();
    ranking.sort_by(|&left, &right| fitness[right].total_cmp(&fitness[left]));
    let mut next: Vec<_> = ranking[..SURVIVORS].iter().map(|&index| parents[index].clone()).collect();
    while next.len() < parents.len() {
        let couple = [&parents[spin_wheel(fitness, random)], &parents[spin_wheel(fitness, random)]];
        let gene =
            |place| if fraction(random) < mutation { random_gene(random) } else { couple[random.below(2)][place] };
        next.push((0..parents[0].len()).map(gene).collect());
    }
    next
}

impl Method for Evolution<'_> {
    type State = Population;

    fn recipe(&self) -> Value {
        let Arguments { population, games, noise, mutation, .. } = self.arguments;
        let [noise, mutation] = [noise, mutation].map(f64::to_string);
        json!({ "name": "genetic", "population": population, "games": games, "noise": noise, "mutation": mutation })
    }

    fn first_state(&self) -> Population {
        let (size, random) = (usize::from(self.arguments.population), &mut self.stream(&[FOUNDING]));
        let mut chromosomes = vec![self.defaults(); size];
        chromosomes[size.div_ceil(DEFAULTS_ONE_IN)..].iter_mut().flatten().for_each(|gene| *gene = random_gene(random));
        Population { chromosomes }
    }

    fn accepts(&self, Population { chromosomes }: &Population) -> bool {
        let fits =
            |genes: &Chromosome| genes.len() + 1 == self.units.len() && genes.iter().all(|&gene| gene < GENE_VALUES);
        chromosomes.len() == usize::from(self.arguments.population) && chromosomes.iter().all(fits)
    }

    fn step(&self, Population { chromosomes }: &mut Population, number: u64, pool: &Pool) -> Result<Option<Vec<f32>>> {
        // All chromosomes meet the same random choices, so that less of the difference between them is luck.
        let rounds = u64::from(self.arguments.games).div_ceil(self.subject.rules.variant.start().seats() as u64);
        let starts = (0..rounds).map(|round| self.start(0, &[OPENING, number, round])).collect::<Result<Vec<_>>>()?;
        let opponent = self.contestant(&self.defaults(), self.arguments.noise);
        // So twins would play the same games, and one of them is enough.
        let mut distinct = chromosomes.clone();
        distinct.sort_unstable();
        distinct.dedup();
        let measure = |playground: &mut Playground, index: u64| {
            Self::points(playground, &starts, &self.contestant(&distinct[index as usize], 0.0), &opponent)
        };
        let Some(measured) = pool.map(0..distinct.len() as u64, measure)? else { return Ok(None) };
        let points: Vec<_> =
            chromosomes.iter().map(|genes| measured[distinct.partition_point(|other| other < genes)]).collect();
        let fitness: Vec<_> = points.iter().map(|share| share * share).collect();
        *chromosomes = breed(chromosomes, &fitness, self.arguments.mutation, &mut self.stream(&[BREEDING, number]));
        let (best, mean) =
            (points.iter().copied().fold(0.0, f64::max), points.iter().sum::<f64>() / points.len() as f64);
        Ok(Some(vec![100.0 * best as f32, 100.0 * mean as f32]))
    }

    fn weights(&self, Population { chromosomes }: &Population, pool: &Pool) -> Result<WeightsFile> {
        let finest = self.units.iter().map(|unit| unit.abs()).filter(|&unit| unit > 0.0).fold(f64::MAX, f64::min);
        let scale = self.scale(&chromosomes[0], pool)?.unwrap_or(1.0).max(LEAST_CENTIPAWNS / finest.max(1.0));
        Ok(self.subject.file(self.values(&chromosomes[0]), scale))
    }

    fn chart(&self) -> Chart {
        Chart {
            title: format!("Evolution of {}, {}", self.subject.evaluation.name, self.subject.rules.spec),
            step: "generation",
            measure: "% of the points",
            lines: ["fittest", "mean"].map(String::from).to_vec(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parents_are_picked_in_proportion_to_their_fitness() {
        let (mut picks, random) = ([0; 3], &mut Random::new(1));
        (0..4000).for_each(|_| picks[spin_wheel(&[1.0, 0.0, 3.0], random)] += 1);
        assert!((900..1100).contains(&picks[0]) && picks[1] == 0, "{picks:?}");
    }

    #[test]
    fn the_fittest_survive_and_children_mix_the_genes_of_fit_parents() {
        let parents: Vec<Chromosome> = (0..12).map(|gene| vec![gene; 13]).collect();
        let mut fitness = [0.0; 12];
        (fitness[3], fitness[7]) = (0.8, 1.0);
        let next = breed(&parents, &fitness, 0.0, &mut Random::new(1));
        assert_eq!((next.len(), &next[0], &next[1]), (12, &parents[7], &parents[3]));
        assert!(next.iter().flatten().all(|gene| [3, 7].contains(gene)));
        assert!(next.iter().any(|child| child.contains(&3) && child.contains(&7)));
    }
}
