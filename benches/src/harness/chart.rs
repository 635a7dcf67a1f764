//! Draws each game's frames, and each workload's runners, as bars in SVG.

use super::frames::{MEDIAN_US, P99_US, WORST_US};
use super::report::rounded;
use super::{Entry, RELEASE, Results};

const OWN: &str = "#d9622b";
const PEER: &str = "#8792a8";

/// The runners that are drawn, with their colours. A workload is drawn if it has more than one.
const RUNNERS: [(&str, &str); 8] = [
    ("wily", OWN),
    (RELEASE, PEER),
    ("floor", "#7a9a8a"),
    ("bonsai", PEER),
    ("bonsai-swapped", PEER),
    ("scalar", PEER),
    ("dogoap", PEER),
    ("brute", PEER),
];

/// The bars of a workload that has all of these: a label, a runner and its figure.
const FRAMES: [(&str, &str, &str); 4] = [
    ("median", "wily", MEDIAN_US),
    ("99th percentile", "wily", P99_US),
    ("worst", "wily", WORST_US),
    ("worst, recorded", "record", WORST_US),
];

const WIDTH: u32 = 760;
const BARS_LEFT: f64 = 240.0;
const LONGEST_BAR: f64 = 430.0;
const LINE: u32 = 18;

#[derive(Default)]
pub(super) struct Chart {
    shapes: String,
    height: u32,
}

impl Chart {
    pub fn add(&mut self, entry: &Entry, results: &Results) {
        let sample_of = |name| results.iter().find(|(runner, _)| *runner == name).map(|(_, sample)| sample);
        let frames = FRAMES.iter().map(|&(label, runner, figure)| {
            let ns = sample_of(runner)?.figure(figure) * 1e3;
            ns.is_finite().then_some((label, OWN, ns))
        });
        if let Some(bars) = frames.collect() {
            self.add_bars(entry.name, "frame", bars);
        }
        let bars: Vec<_> =
            RUNNERS.iter().filter_map(|&(name, colour)| Some((name, colour, sample_of(name)?.ns))).collect();
        if bars.len() > 1 {
            self.add_bars(entry.name, entry.unit, bars);
        }
    }

    /// Each bar is a label, a colour and nanoseconds.
    fn add_bars(&mut self, title: &str, unit: &str, bars: Vec<(&str, &str, f64)>) {
        self.height += LINE / 2;
        self.write(12.0, self.height + LINE, r#"font-weight="bold""#, title);
        self.write(12.0, self.height + 2 * LINE, r##"fill="#666" font-size="11""##, &format!("per {unit}"));
        let longest = bars.iter().map(|(_, _, ns)| *ns).fold(0.0, f64::max);
        for (name, colour, ns) in bars {
            self.height += LINE;
            let (length, top) = ((ns / longest * LONGEST_BAR).max(1.0), self.height - 11);
            self.shapes += &format!(
                r#"<rect x="{BARS_LEFT}" y="{top}" width="{length:.1}" height="13" fill="{colour}"/>"#
            );
            self.write(BARS_LEFT - 8.0, self.height, r#"text-anchor="end""#, name);
            self.write(BARS_LEFT + length + 6.0, self.height, "", &with_unit(ns));
        }
    }

    fn write(&mut self, x: f64, y: u32, attributes: &str, text: &str) {
        self.shapes += &format!("<text x=\"{x:.1}\" y=\"{y}\" {attributes}>{text}</text>\n");
    }

    pub fn to_svg(&self) -> String {
        let height = self.height + LINE;
        let size = format!(r#"width="{WIDTH}" height="{height}""#);
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" {size} font-family=\"sans-serif\" font-size=\"13\">\n\
             <rect {size} fill=\"white\"/>\n{}</svg>\n",
            self.shapes
        )
    }
}

fn with_unit(ns: f64) -> String {
    match ns {
        1e6.. => format!("{} ms", rounded(ns / 1e6)),
        1e3.. => format!("{} µs", rounded(ns / 1e3)),
        _ => format!("{} ns", rounded(ns)),
    }
}
