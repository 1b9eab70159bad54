//! A learning curve.

use anyhow::Result;

use crate::tools::chart::{Series, line_chart};

pub(super) struct Chart {
    pub title: String,
    /// What a step is called.
    pub step: &'static str,
    /// What the lines measure.
    pub measure: &'static str,
    pub lines: Vec<String>,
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

    pub fn draw(&self, curve: &[Vec<f32>]) -> Result<String> {
        let points = |line: usize| (1..).map(f64::from).zip(curve.iter().map(|point| point[line].into())).collect();
        let lines: Vec<_> =
            self.lines.iter().zip(0..).map(|(name, line)| Series { name, points: points(line) }).collect();
        line_chart(&self.title, self.step, self.measure, &lines)
    }
}
