//! Reads a roster from CSV and its relatives with other separators.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

use super::roster::{Collector, tidy};
use super::{Cause, Flaw, MAX_COLUMNS, Sheet};

const SEPARATORS: [u8; 4] = *b",\t;|";
const ENCODING_SAMPLE_BYTES: usize = 64 * 1024;

/// The separator is the one under which the headings are recognised.
pub(super) fn read(bytes: &[u8]) -> Result<Sheet, Flaw> {
    let (text, encoding) = decode(bytes)?;
    // Only for UTF-8 and UTF-16 is this UTF-8.
    let encoding_is_guessed = encoding.output_encoding() != UTF_8;
    for separator in SEPARATORS {
        match read_with(&text, separator) {
            Err(Flaw { cause: Cause::NoHeadings, .. }) => {}
            outcome => return outcome.map(|sheet| Sheet { encoding_is_guessed, ..sheet }),
        }
    }
    Err(Cause::NoHeadings.into())
}

fn decode(bytes: &[u8]) -> Result<(String, &'static Encoding), Flaw> {
    let sample = &bytes[..bytes.len().min(Encoding::ascii_valid_up_to(bytes) + ENCODING_SAMPLE_BYTES)];
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, sample.len() == bytes.len());
    // A byte-order mark overrides the guess.
    let (text, encoding, _) = detector.guess(Some(b"kr"), Utf8Detection::Allow).decode(bytes);
    if text.contains('\0') {
        return Err(Cause::NotASheet.into());
    }
    Ok((text.replace("\r\n", "\n").replace('\r', "\n"), encoding))
}

fn read_with(text: &str, separator: u8) -> Result<Sheet, Flaw> {
    let mut reader =
        csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let mut collector = Collector::default();
    let mut record = csv::StringRecord::new();
    let (mut row, mut start) = (0, 0);
    while reader.read_record(&mut record).map_err(|_| Cause::NotASheet)? {
        let end = reader.position().byte() as usize;
        let source = &text[start..end];
        start = end;
        // The reader skips empty lines, which a spreadsheet counts as rows.
        row += 1 + source.bytes().take_while(|&byte| byte == b'\n').count() as u32;
        let cells: Vec<_> = record.iter().take(MAX_COLUMNS).map(tidy).collect();
        if let Some(width) = collector.width() {
            check(source, &cells, width).map_err(|cause| cause.at(row))?;
        }
        if collector.take(row, &cells)?.is_break() {
            break;
        }
    }
    collector.finish()
}

/// The reader forgives these, and would swallow rows or shift cells without a word.
fn check(source: &str, cells: &[String], width: usize) -> Result<(), Cause> {
    if source.contains(char::REPLACEMENT_CHARACTER) {
        Err(Cause::Encoding)
    } else if source.trim_matches('\n').contains('\n') && source.matches('"').count() % 2 == 1 {
        Err(Cause::OpenQuote)
    } else if cells.iter().skip(width).any(|cell| !cell.is_empty()) {
        Err(Cause::ExtraCells)
    } else {
        Ok(())
    }
}
