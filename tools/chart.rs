//! Line charts as SVG.

use std::ops::Range;

use anyhow::Result;
use plotters::prelude::*;

/// How every chart starts. Without a width of its own, it fits the page or window that shows it.
pub(super) const START: &str =
    r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 800 420" font-family="sans-serif" font-size="13">"#;
const SIZE: (u32, u32) = (800, 420);
const PLOT_WIDTH: u32 = 630;
/// Okabe and Ito's colours, which the colour-blind can tell apart.
const COLOURS: [(u8, u8, u8); 7] =
    [(0, 114, 178), (213, 94, 0), (0, 158, 115), (204, 121, 167), (230, 159, 0), (86, 180, 233), (0, 0, 0)];
/// A longer line is thinned out to about this many points.
const MOST_POINTS: usize = 1000;

pub(super) struct Series<'a> {
    pub name: &'a str,
    /// Across and up.
    pub points: Vec<(f64, f64)>,
}

/// `across` and `up` name the axes. Any text may be a user's.
pub(super) fn line_chart(title: &str, across: &str, up: &str, lines: &[Series]) -> Result<String> {
    let plain = |text: &str| text.replace(char::is_control, " ");
    let is_finite = |(x, y): &(f64, f64)| x.is_finite() && y.is_finite();
    let points = || lines.iter().flat_map(|line| line.points.iter().copied().filter(is_finite));
    let mut picture = String::new();
    {
        let whole = SVGBackend::with_string(&mut picture, SIZE).into_drawing_area();
        whole.fill(&WHITE)?;
        let (plot, legend) = whole.split_horizontally(PLOT_WIDTH);
        let font = |size: i32| TextStyle::from(("sans-serif", size));
        whole.draw_text(&plain(title), &font(20), (80, 12))?;
        let mut chart = ChartBuilder::on(&plot)
            .margin(10)
            .margin_top(45)
            .x_label_area_size(45)
            .y_label_area_size(70)
            .build_cartesian_2d(span(points().map(|(x, _)| x)), span(points().map(|(_, y)| y)))?;
        // Adding zero turns -0 into 0.
        let label = |value: &f64| ((value * 1e9).round() / 1e9 + 0.0).to_string();
        let mut mesh = chart.configure_mesh();
        mesh.x_label_formatter(&label).y_label_formatter(&label);
        mesh.x_desc(plain(across)).y_desc(plain(up)).label_style(font(16)).max_light_lines(0).draw()?;
        for (index, line) in lines.iter().enumerate() {
            let (red, green, blue) = COLOURS.get(index).copied().unwrap_or_else(|| Palette99::pick(index).rgb());
            let pen = RGBColor(red, green, blue).stroke_width(2);
            // From the end, so that the latest point is always shown.
            let shown = line.points.iter().rev().step_by(line.points.len().div_ceil(MOST_POINTS).max(1));
            chart.draw_series(LineSeries::new(shown.copied().filter(is_finite), pen))?;
            let y = 45 + (index * (360 / lines.len()).min(20)) as i32;
            legend.draw(&PathElement::new([(0, y), (24, y)], pen))?;
            legend.draw_text(&plain(line.name), &font(16), (30, y - 6))?;
        }
        whole.present()?;
    }
    Ok(format!("{START}\n{picture}</svg>\n"))
}

/// An axis needs a length, also for one value or none.
fn span(values: impl Iterator<Item = f64>) -> Range<f64> {
    let ends = values.map(|value| (value, value)).reduce(|(low, high), (value, _)| (low.min(value), high.max(value)));
    let (low, high) = ends.unwrap_or_default();
    let least = low.abs().max(1.0) * 1e-5;
    if high - low > least { low..high } else { low - least * 1e4..high + least * 1e4 }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn draw(values: &[f64]) -> String {
        let points = (1..).map(f64::from).zip(values.iter().copied()).collect();
        line_chart("board=<a&b>", "epoch", "loss", &[Series { name: "one", points }]).unwrap()
    }

    #[test]
    fn a_curve_spans_the_plot_and_a_users_text_stays_text() {
        let picture = draw(&[0.0, 60.0]);
        assert!(picture.contains(r#"points="619,45 80,364 ""#), "{picture}");
        assert!(picture.contains("board=&lt;a&amp;b&gt;"), "{picture}");
    }

    #[test]
    fn an_empty_flat_or_wild_curve_can_be_drawn() {
        for values in [&[][..], &[100.0], &[0.0; 5], &[3e38; 2], &[-3e38, 3e38], &[1.0, f64::NAN, f64::INFINITY]] {
            let picture = draw(values);
            assert!(!picture.contains("NaN") && !picture.contains("inf"), "{picture}");
        }
    }
}
