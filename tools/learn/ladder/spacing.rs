//! From matches between neighbouring heights of a slope to heights that lie evenly in Elo.

use crate::eval::{FULL_SKILL, Ladder, Slope, centipawns};

/// The guess for a link of which nothing is known, in Elo for each unit of height.
const USUAL_RISE: f64 = 1.0;
/// How much the rise of a link usually differs from its neighbours'.
const ROUGHNESS: f64 = 0.5;
/// What a link's result counts for the next link, the one after that, and so on.
const KINSHIP: f64 = 0.4;
/// Every link is taken to gain something, so that the levels stay in order.
const LEAST_RISE: f64 = 0.03;

/// A match of a height against a lower one.
pub(super) struct Link {
    pub from: u32,
    pub to: u32,
    pub score: f64,
    pub games: usize,
}

impl Link {
    fn length(&self) -> f64 {
        f64::from(self.to - self.from)
    }

    /// The measured rise, and one over its variance.
    fn evidence(&self) -> (f64, f64) {
        let games = self.games as f64;
        // One more drawn game keeps a clean sweep finite.
        let score = (self.score * games + 0.5) / (games + 1.0);
        let weight = games * score * (1.0 - score) * (self.length() * std::f64::consts::LN_10 / 400.0).powi(2);
        (f64::from(centipawns(score)) / self.length(), weight)
    }
}

/// The Elo of each link. One with few games leans on its neighbours.
fn gains(links: &[Link]) -> Vec<f64> {
    let evidence: Vec<_> = links.iter().map(Link::evidence).collect();
    let mean = |parts: &mut dyn Iterator<Item = (f64, f64)>| {
        let (sum, weights) = parts.fold((0.0, 0.0), |(sum, all), (rise, weight)| (sum + rise * weight, all + weight));
        sum / weights
    };
    let trust = ROUGHNESS.powi(-2);
    let gain = |(index, link): (usize, &Link)| {
        let others = evidence.iter().enumerate().filter(|&(other, _)| other != index);
        let kin = others
            .map(|(other, &(rise, weight))| (rise, weight.min(trust) * KINSHIP.powi(other.abs_diff(index) as i32)));
        let expected = mean(&mut kin.chain([(USUAL_RISE, trust * KINSHIP.powi(6))]));
        mean(&mut [evidence[index], (expected, trust)].into_iter()).max(LEAST_RISE) * link.length()
    };
    links.iter().enumerate().map(gain).collect()
}

/// The height of each level, and the Elo from the first to the last.
pub(super) fn even_heights(links: &[Link]) -> ([u32; FULL_SKILL as usize], f64) {
    let gains = gains(links);
    let elo_at = |height: u32| -> f64 {
        let covered = |link: &Link| f64::from(height.clamp(link.from, link.to) - link.from) / link.length();
        links.iter().zip(&gains).map(|(link, gain)| covered(link) * gain).sum()
    };
    let (lowest, top) = (links[0].from, links[links.len() - 1].to);
    let (alert_level, last_level) = (Ladder::ALERT_LEVEL as f64, f64::from(FULL_SKILL - 1));
    // The first steps are longer where that is needed to make a player alert in time.
    let (total, alert) = (elo_at(top), (elo_at(top) * alert_level / last_level).max(elo_at(Slope::ALERT)));
    let height = |level: usize| {
        let wanted = match level as f64 {
            level if level <= alert_level => alert * level / alert_level,
            level => alert + (total - alert) * (level - alert_level) / (last_level - alert_level),
        };
        (lowest..top).find(|&height| elo_at(height) >= wanted).unwrap_or(top)
    };
    (std::array::from_fn(height), total)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::expected_result;

    fn links(games: impl Fn(u32) -> usize, elo_at: impl Fn(u32) -> f64) -> Vec<Link> {
        let link = |from: u32| {
            let score = expected_result(elo_at(from + 100) - elo_at(from));
            Link { from, to: from + 100, score, games: games(from) }
        };
        (1..17).map(|mark| link(100 * mark)).collect()
    }

    #[test]
    fn steps_are_even_on_a_slope_that_flattens_though_its_top_has_few_games() {
        let elo_at = |height: u32| 2000.0 * (1.0 - (-f64::from(height) / 900.0).exp());
        let (heights, total) = even_heights(&links(|from| 4000 >> (from / 130), elo_at));
        let steps: Vec<_> = heights.windows(2).map(|pair| elo_at(pair[1]) - elo_at(pair[0])).collect();
        let mean = (elo_at(1700) - elo_at(100)) / 19.0;
        assert!(steps.iter().all(|step| (0.5 * mean..1.3 * mean).contains(step)), "{steps:?}");
        assert!((total / 19.0 / mean - 1.0).abs() < 0.15, "{total}");
        assert_eq!((heights[0], heights[19]), (100, 1700));
    }

    #[test]
    fn a_player_is_alert_in_time_even_where_that_takes_longer_steps() {
        let elo_at = |height: u32| 2.0 * f64::from(height.min(300)) + 0.5 * f64::from(height);
        let (heights, _) = even_heights(&links(|_| 1000, elo_at));
        assert!(heights.is_sorted() && heights[Ladder::ALERT_LEVEL] == Slope::ALERT, "{heights:?}");
    }
}
