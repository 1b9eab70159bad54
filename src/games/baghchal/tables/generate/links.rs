//! The tigers' moves, as links between placements.

use super::super::layout::{Layout, Placement};
use super::super::variant::POINTS;
use crate::games::baghchal::geometry::each_point;

/// A step or jump of one tiger, in the slots of the placement that it starts from.
pub(super) struct Link {
    /// The placement that it leads to.
    pub target: usize,
    /// The target's slot for each slot. The landing slot maps to the one that the tiger left: both are empty.
    pub slots: [u8; POINTS],
    pub landing: usize,
    /// The slot of the goat that a jump takes.
    pub over: Option<usize>,
}

/// Every move that the tigers might have, the jumps first.
pub(super) fn links(layout: &Layout, placement: &Placement) -> Vec<Link> {
    let (variant, tigers) = (layout.variant, placement.tigers);
    let own = &layout.frame(tigers).slots;
    let link = |from: usize, over: Option<usize>, to: usize| {
        let frame = layout.frame(tigers ^ (1 << from | 1 << to));
        let slots = placement.points.map(usize::from).map(|point| frame.slots[if point == to { from } else { point }]);
        Link { target: frame.placement, slots, landing: own[to].into(), over: over.map(|point| own[point].into()) }
    };
    let mut links = Vec::new();
    for from in each_point(tigers) {
        let jumps = variant.jumps(from).filter(|&(over, to)| tigers & (1 << over | 1 << to) == 0);
        links.extend(jumps.map(|(over, to)| link(from, Some(over), to)));
        links.extend(each_point(variant.neighbours(from) & !tigers).map(|to| link(from, None, to)));
    }
    links.sort_by_key(|link| link.over.is_none());
    links
}
