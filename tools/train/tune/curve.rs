//! A learning curve as SVG.

const WIDTH: f64 = 800.0;
const HEIGHT: f64 = 420.0;
const LEFT: f64 = 70.0;
const RIGHT: f64 = 620.0;
const TOP: f64 = 45.0;
const BOTTOM: f64 = 370.0;
/// Okabe and Ito's colours, which the colour-blind can tell apart. Further lines use them again, dashed.
const COLOURS: [&str; 7] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"];
/// A longer curve is thinned out to about this many points.
const MOST_POINTS: usize = 1000;

pub(super) struct Chart {
    pub title: String,
    /// What a step is called.
    pub step: &'static str,
    /// What the lines measure.
    pub measure: &'static str,
    pub lines: Vec<String>,
}

/// Maps values onto a stretch of the picture.
struct Axis {
    /// Round numbers that span the values.
    ticks: Vec<f64>,
    decimals: usize,
    from: f64,
    to: f64,
}

impl Axis {
    fn new(low: f64, high: f64, finest: f64, from: f64, to: f64) -> Self {
        let rough = ((high - low) / 6.0).max(finest);
        let power = rough.log10().floor();
        let spacings = [1.0, 2.0, 5.0, 10.0].map(|digit| digit * 10_f64.powf(power));
        let spacing = spacings.into_iter().find(|&spacing| spacing >= rough).unwrap_or(rough);
        let first = (low / spacing).floor();
        let count = ((high / spacing).ceil() - first).clamp(1.0, 10.0) as u32;
        let ticks = (0..=count).map(|tick| (first + f64::from(tick)) * spacing).collect();
        Self { ticks, decimals: (-power).max(0.0) as usize, from, to }
    }

    fn place(&self, value: f64) -> f64 {
        let (low, high) = (self.ticks[0], self.ticks[self.ticks.len() - 1]);
        self.from + (self.to - self.from) * (value - low) / (high - low)
    }

    fn labels(&self) -> impl Iterator<Item = (f64, String)> {
        self.ticks.iter().map(|&tick| (self.place(tick), format!("{tick:.*}", self.decimals)))
    }
}

fn text(x: f64, y: f64, attributes: &str, words: &str) -> String {
    let words = words.replace(char::is_control, " ").replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    format!(r#"<text x="{x:.1}" y="{y:.1}" {attributes}>{words}</text>"#)
}

impl Chart {
    pub fn accepts(&self, curve: &[Vec<f32>]) -> bool {
        curve.iter().all(|point| point.len() == self.lines.len())
    }

    /// One point in words.
    pub fn status(&self, point: &[f32]) -> String {
        let decimals = |value: f32| if value.abs() < 1.0 { 5 } else { 1 };
        let values = self.lines.iter().zip(point).map(|(name, &value)| format!("{name} {value:.*}", decimals(value)));
        format!("{}: {}", self.measure, values.collect::<Vec<_>>().join(", "))
    }

    pub fn draw(&self, curve: &[Vec<f32>]) -> String {
        const CENTRED: &str = r#"text-anchor="middle""#;
        let values = || curve.iter().flatten().map(|&value| f64::from(value));
        let (low, high) = (values().reduce(f64::min).unwrap_or(0.0), values().reduce(f64::max).unwrap_or(1.0));
        let across = Axis::new(0.0, curve.len() as f64, 1.0, LEFT, RIGHT);
        let up = Axis::new(low, high, 1e-5, BOTTOM, TOP);
        let mut parts = vec![
            format!(
                r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" font-family="sans-serif" font-size="13">"#
            ),
            r#"<rect width="100%" height="100%" fill="white"/>"#.to_owned(),
            text(LEFT, 25.0, r#"font-size="16""#, &self.title),
            text(LEFT.midpoint(RIGHT), HEIGHT - 10.0, CENTRED, self.step),
            text(-TOP.midpoint(BOTTOM), 15.0, &format!(r#"{CENTRED} transform="rotate(-90)""#), self.measure),
        ];
        for (y, label) in up.labels() {
            parts.push(format!(r#"<path d="M{LEFT} {y:.1}H{RIGHT}" stroke="gainsboro"/>"#));
            parts.push(text(LEFT - 6.0, y + 4.0, r#"text-anchor="end""#, &label));
        }
        parts.extend(across.labels().map(|(x, label)| text(x, BOTTOM + 18.0, CENTRED, &label)));
        for (line, name) in self.lines.iter().enumerate() {
            let shown = curve.iter().enumerate().rev().step_by(curve.len().div_ceil(MOST_POINTS).max(1));
            let place = |(step, point): (usize, &Vec<f32>)| {
                format!("{:.1},{:.1}", across.place(step as f64 + 1.0), up.place(point[line].into()))
            };
            let points = shown.map(place).collect::<Vec<_>>().join(" ");
            let dashes = ["none", "6 3", "2 3"][line / COLOURS.len() % 3];
            let pen =
                format!(r#"stroke="{}" stroke-width="1.5" stroke-dasharray="{dashes}""#, COLOURS[line % COLOURS.len()]);
            let y = TOP + 20.0 * line as f64;
            parts.push(format!(r#"<polyline fill="none" {pen} points="{points}"/>"#));
            parts.push(format!(r#"<path d="M{} {y}h24" {pen}/>"#, RIGHT + 15.0));
            parts.push(text(RIGHT + 45.0, y + 4.0, "", name));
        }
        parts.join("\n") + "\n</svg>\n"
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chart() -> Chart {
        Chart { title: "board=<a&b>".to_owned(), step: "epoch", measure: "loss", lines: vec!["one".to_owned()] }
    }

    #[test]
    fn a_curve_spans_the_plot_and_a_users_text_stays_text() {
        let picture = chart().draw(&[vec![0.0], vec![30.0], vec![60.0]]);
        assert!(picture.contains(r#"points="620.0,45.0 436.7,207.5 253.3,370.0""#), "{picture}");
        assert!(picture.contains("board=&lt;a&amp;b&gt;"), "{picture}");
    }

    #[test]
    fn an_empty_or_flat_curve_can_be_drawn() {
        for curve in [vec![], vec![vec![100.0]], vec![vec![0.0]; 5]] {
            let picture = chart().draw(&curve);
            assert!(!picture.contains("NaN") && !picture.contains("inf"), "{picture}");
        }
    }
}
