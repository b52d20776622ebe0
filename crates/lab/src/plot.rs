//! Line charts as SVG files.

use std::path::Path;

use anyhow::Result;
use plotters::prelude::*;

/// The Okabe-Ito colours, which stay apart for colour-blind readers.
const COLOURS: [RGBColor; 6] = [
    RGBColor(0, 114, 178),
    RGBColor(230, 159, 0),
    RGBColor(0, 158, 115),
    RGBColor(213, 94, 0),
    RGBColor(204, 121, 167),
    RGBColor(86, 180, 233),
];

/// A named line through some points.
pub type Series = (String, Vec<(f64, f64)>);

pub fn lines(path: &Path, [across, up]: [&str; 2], all: &[Series]) -> Result<()> {
    let range = |of: fn(&(f64, f64)) -> f64| {
        let values = || all.iter().flat_map(|series| &series.1).map(of);
        values().fold(f64::INFINITY, f64::min)..values().fold(f64::NEG_INFINITY, f64::max)
    };
    let area = SVGBackend::new(path, (640, 360)).into_drawing_area();
    area.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&area)
        .margin(16)
        .x_label_area_size(40)
        .y_label_area_size(48)
        .build_cartesian_2d(range(|point| point.0), range(|point| point.1))?;
    chart
        .configure_mesh()
        .max_light_lines(0)
        .label_style(("sans-serif", 15))
        .x_desc(across)
        .y_desc(up)
        .draw()?;
    for ((name, points), colour) in all.iter().zip(COLOURS.iter().cycle()) {
        let style = colour.stroke_width(2);
        let line = chart.draw_series(LineSeries::new(points.iter().copied(), style))?;
        line.label(name).legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style));
    }
    let rises =
        |(_, points): &Series| points.first().map(|point| point.1) < points.last().map(|point| point.1);
    let mut legend = chart.configure_series_labels();
    legend
        .position(if all.iter().all(rises) {
            SeriesLabelPosition::LowerRight
        } else {
            SeriesLabelPosition::UpperRight
        })
        .label_font(("sans-serif", 15))
        .background_style(WHITE)
        .draw()?;
    Ok(area.present()?)
}
