//! The table of results, and its chart.

use std::fmt::Write;

#[derive(Clone, Copy)]
pub enum Target {
    AtLeast(f64),
    AtMost(f64),
    None,
}

pub struct Row {
    work: String,
    measured: String,
    against: String,
    /// What the target is about: a ratio, or the figure itself.
    figure: f64,
    unit: &'static str,
    target: Target,
}

impl Row {
    /// Above 1, the target holds.
    fn margin(&self) -> Option<f64> {
        match self.target {
            Target::AtLeast(least) => Some(self.figure / least),
            Target::AtMost(most) => Some(most / self.figure),
            Target::None => None,
        }
    }
}

#[derive(Default)]
pub struct Report {
    rows: Vec<Row>,
}

impl Report {
    /// A figure beside the baseline that was measured with it, both in `unit`.
    pub fn ratio(&mut self, work: &str, (value, unit): (f64, &str), (name, base): (&str, f64), target: Target) {
        let (measured, against) = (format!("{} {unit}", number(value)), format!("{name}: {}", number(base)));
        self.push(Row { work: work.into(), measured, against, figure: value / base, unit: "×", target });
    }

    pub fn figure(&mut self, work: &str, (value, unit): (f64, &'static str), against: String, target: Target) {
        let measured = format!("{} {unit}", number(value));
        self.push(Row { work: work.into(), measured, against, figure: value, unit, target });
    }

    pub fn misses(&self) -> usize {
        self.rows.iter().filter(|row| row.margin().is_some_and(|margin| margin < 1.0)).count()
    }

    pub fn table(&self) -> String {
        let head = "| Work | Measured | Beside | Ratio | Target | Holds |\n|---|---:|---|---:|---|---|\n";
        self.rows.iter().map(line).fold(head.into(), |table, line| table + &line + "\n")
    }

    /// A bar for each target, on a scale of doublings, with a line where it just holds.
    pub fn chart(&self, title: &str) -> String {
        let bars: Vec<(&Row, f64)> = self.rows.iter().filter_map(|row| Some((row, row.margin()?))).collect();
        let (height, x) = (bars.len() * 20 + 64, |margin: f64| 520.0 + 70.0 * margin.clamp(0.25, 16.0).log2());
        let mut svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 860 {height}\" font-family=\"sans-serif\" font-size=\"12\">\n\
             <rect width=\"860\" height=\"{height}\" fill=\"#fff\"/>\n\
             <text x=\"12\" y=\"24\" font-size=\"15\" font-weight=\"bold\">{title}: how many times better than its target</text>\n"
        );
        for (index, (row, margin)) in bars.into_iter().enumerate() {
            let (y, width, fill) =
                (44 + index * 20, x(margin) - 375.0, if margin < 1.0 { "#c2410c" } else { "#2563eb" });
            let _ = writeln!(
                svg,
                "<text x=\"368\" y=\"{0}\" text-anchor=\"end\">{1}</text><rect x=\"375\" y=\"{y}\" width=\"{width:.0}\" height=\"14\" \
                 fill=\"{fill}\"/><text x=\"{2:.0}\" y=\"{0}\">{margin:.2}</text>",
                y + 11,
                row.work,
                x(margin).max(x(1.0)) + 6.0,
            );
        }
        svg + &format!("<path d=\"M{} 38V{}\" stroke=\"#111\"/>\n</svg>\n", x(1.0), height - 16)
    }

    fn push(&mut self, row: Row) {
        eprintln!("{}", line(&row));
        self.rows.push(row);
    }
}

fn line(row: &Row) -> String {
    let ratio = if row.unit == "×" { format!("{} ×", number(row.figure)) } else { String::new() };
    let target = match row.target {
        Target::AtLeast(least) => format!("≥ {least} {}", row.unit),
        Target::AtMost(most) => format!("≤ {} {}", number(most), row.unit),
        Target::None => String::new(),
    };
    let holds = row.margin().map_or("", |margin| if margin < 1.0 { "**no**" } else { "yes" });
    format!("| {} | {} | {} | {ratio} | {target} | {holds} |", row.work, row.measured, row.against)
}

pub fn number(value: f64) -> String {
    match value {
        ..10.0 => format!("{value:.2}"),
        ..100.0 => format!("{value:.1}"),
        _ => indicatif::HumanCount(value.round() as u64).to_string(),
    }
}
