//! `plyforge bench`: fixed searches on one thread. The node count is the same on every machine.

use std::io::Write;
use std::time::Duration;

use clap::Args;

use super::system;
use super::terminal::stdout;
use crate::engine::per_second;
use crate::game::{Cpu, Spec, cpu, dispatch, mix};
use crate::play::{Host, Position, Registry, Searcher};
use crate::search::Limits;

#[derive(Args)]
pub(super) struct Arguments {
    /// Only this game. With settings, its start position is searched instead of the fixed ones
    #[arg(long, value_name = "SPEC")]
    game: Option<Spec>,
}

#[derive(Default)]
struct Tally {
    nodes: u64,
    elapsed: Duration,
    /// A hash of every search's node count, best move and score.
    signature: u64,
}

pub(super) fn run(arguments: &Arguments, registry: &Registry, host: &Host) -> anyhow::Result<()> {
    fn name<C: Cpu>(_: C) -> &'static str {
        C::NAME
    }
    let specs = match &arguments.game {
        Some(spec) => vec![spec.clone()],
        None => registry.definitions().iter().map(|definition| Spec::named(definition.name)).collect(),
    };
    let mut searcher = Searcher::on(Host { table_path: None, ..host.clone() });
    let (mut total, spinner) = (Tally::default(), system::spinner());
    for spec in specs {
        spinner.set_message(spec.to_string());
        let mut tally = Tally::default();
        for (position, limits) in cases(&spec, registry, host)? {
            searcher.new_game();
            searcher.resolve(&position);
            let started = host.clock.now();
            let analysis = searcher.prepare(&position, limits).for_the_move_alone().run()?;
            tally.elapsed += host.clock.now().saturating_sub(started);
            tally.nodes += analysis.nodes;
            let results = analysis.lines.iter().flat_map(|line| [line.moves[0].into(), line.centipawns as u64]);
            tally.signature =
                results.chain([tally.nodes]).fold(tally.signature, |signature, value| mix(signature ^ value));
        }
        let Tally { nodes, elapsed, signature } = tally;
        let (speed, level) = (per_second(nodes, elapsed), cpu::widest().map_or(dispatch!(|cpu| name(cpu)), name));
        spinner.suspend(|| {
            writeln!(stdout(), "{spec}: {nodes} nodes {speed} nps signature {signature:016x} on {level}")
        })?;
        (total.nodes, total.elapsed) = (total.nodes + nodes, total.elapsed + elapsed);
    }
    spinner.finish_and_clear();
    Ok(writeln!(stdout(), "{} nodes {} nps", total.nodes, per_second(total.nodes, total.elapsed))?)
}

fn cases(spec: &Spec, registry: &Registry, host: &Host) -> anyhow::Result<Vec<(Position, Limits)>> {
    /// A depth that suits one board may take for ever on another.
    const NODES_ON_OTHER_BOARDS: u64 = 2_000_000;
    let open = |spec: &Spec| registry.open_with(spec, &|path| host.read_file(path));
    let fixed = registry.definition(&spec.name)?.bench;
    if *spec != Spec::named(&spec.name) || fixed.is_empty() {
        return Ok(vec![(open(spec)?.start(), Limits::nodes(NODES_ON_OTHER_BOARDS))]);
    }
    let case =
        |&(spec, setup, depth): &(&str, &str, u32)| Ok((open(&spec.parse()?)?.set_up(setup)?, Limits::depth(depth)));
    fixed.iter().map(case).collect()
}
