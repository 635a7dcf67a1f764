//! Draws each workload's runners as bars, in SVG.

use super::report::rounded;
use super::{Entry, Results};

/// The runners that are drawn, with their colours. A workload is drawn if it has more than one.
const RUNNERS: [(&str, &str); 6] = [
    ("wily", "#d9622b"),
    ("floor", "#7a9a8a"),
    ("bonsai", "#8792a8"),
    ("scalar", "#8792a8"),
    ("dogoap", "#8792a8"),
    ("brute", "#8792a8"),
];

const WIDTH: u32 = 760;
const BARS_LEFT: f64 = 200.0;
const LONGEST_BAR: f64 = 470.0;
const LINE: u32 = 18;

#[derive(Default)]
pub(super) struct Chart {
    shapes: String,
    height: u32,
}

impl Chart {
    pub fn add(&mut self, entry: &Entry, results: &Results) {
        let time_of = |name| results.iter().find(|(runner, _)| *runner == name).map(|(_, sample)| sample.ns);
        let bars: Vec<_> =
            RUNNERS.iter().filter_map(|&(name, colour)| Some((name, colour, time_of(name)?))).collect();
        if bars.len() < 2 {
            return;
        }
        self.height += LINE / 2;
        self.write(12.0, self.height + LINE, r#"font-weight="bold""#, entry.name);
        self.write(
            12.0,
            self.height + 2 * LINE,
            r##"fill="#666" font-size="11""##,
            &format!("per {}", entry.unit),
        );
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
