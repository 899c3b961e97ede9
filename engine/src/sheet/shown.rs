//! A workbook's cell as the spreadsheet shows it.

use std::collections::HashMap;

use calamine::{DataRef, Style};
use ssfmt::ast::FormatPart;
use ssfmt::{FormatOptions, NumberFormat};

use super::roster::{is_reformatted, tidy};

/// Excel's own limit.
const MAX_FORMAT_CHARS: usize = 255;
/// Excel keeps 15 digits of a number and turns the rest into zeros.
const FIRST_INEXACT_NUMBER: f64 = 1e15;

pub(super) struct Shown {
    pub text: String,
    /// False for a date, a fraction and the like, which cannot be the employee number that was typed.
    pub is_as_typed: bool,
}

/// The number format of each style that has been met. `None` is one that cannot be read.
#[derive(Default)]
pub(super) struct Formats(HashMap<usize, Option<NumberFormat>>);

impl Formats {
    pub fn show(&mut self, value: &DataRef, styles: &[Style], style: usize) -> Shown {
        let format = self.0.entry(style).or_insert_with(|| parse(styles.get(style))).as_ref();
        let typed = |text: String| Shown { text, is_as_typed: true };
        let changed = |text: String| Shown { text, is_as_typed: false };
        let number = |number: f64| match format {
            Some(format) if number.fract() == 0.0 && number.abs() < FIRST_INEXACT_NUMBER => {
                typed(whole_number(number, format))
            }
            _ => changed(number.to_string()),
        };
        match value {
            DataRef::String(cell) => typed(text(cell, format)),
            DataRef::SharedString(cell) => typed(text(cell, format)),
            DataRef::Int(cell) => number(*cell as f64),
            DataRef::Float(cell) => number(*cell),
            DataRef::Bool(truth) => typed(truth.to_string().to_uppercase()),
            DataRef::DateTime(moment) => {
                let (year, month, day, ..) = moment.to_ymd_hms_milli();
                changed(format!("{year}-{month:02}-{day:02}"))
            }
            DataRef::DateTimeIso(cell) | DataRef::DurationIso(cell) => changed(tidy(cell)),
            DataRef::Error(error) => typed(error.to_string()),
            DataRef::Empty => typed(String::new()),
        }
    }
}

fn parse(style: Option<&Style>) -> Option<NumberFormat> {
    let stated = style.and_then(|style| style.number_format.as_ref()).map(|format| format.format_code.as_str());
    let code = stated.filter(|code| !code.is_empty() && !code.eq_ignore_ascii_case("General")).unwrap_or("0");
    if code.chars().count() > MAX_FORMAT_CHARS {
        return None;
    }
    // "General" would shorten twelve digits to 2.027E+11, and the library drops the number from `"E"General`.
    NumberFormat::parse(&code.replace("General", "0")).ok()
}

fn whole_number(number: f64, format: &NumberFormat) -> String {
    if format.sections().first().is_some_and(|section| section.has_text_placeholder()) {
        return text(&number.to_string(), Some(format));
    }
    let shown = tidy(&format.format(number, &FormatOptions::default()));
    let mut parts = format.sections().iter().flat_map(|section| &section.parts);
    let is_for_amounts = parts.any(|part| {
        matches!(part, FormatPart::ThousandsSeparator | FormatPart::DecimalPoint | FormatPart::Scientific { .. })
    });
    // Nobody's number is 1,204 or 1204.00, and unlike a CSV file the cell still has the digits.
    if is_for_amounts && is_reformatted(&shown) { number.to_string() } else { shown }
}

/// Text has a format too, such as `"E"@` or `@"@example.org"`.
fn text(cell: &str, format: Option<&NumberFormat>) -> String {
    let cell = tidy(cell);
    let section = format.and_then(|format| format.sections().last()).filter(|last| last.has_text_placeholder());
    let Some(section) = section.filter(|section| section.parts.len() > 1 && !cell.is_empty()) else { return cell };
    // The library looks for the text's section only in fourth place, where Excel takes the last.
    tidy(&NumberFormat::from_sections(vec![section.clone(); 4]).format_text(&cell, &FormatOptions::default()))
}
