//! What a form comes to when its sender and a colleague have both made changes.

use super::*;
use crate::console::draft::{cell, rows_in, tidy};

const LANG: Lang = Lang::English;
const ROWS: List = List { name: "s", cells: &["name", "price"] };

/// `rows` is like `A=1 B=2`.
fn stored(venue: &str, rows: &str) -> Stored {
    let rows = rows.split_whitespace().map(|row| row.split('=').map(str::to_owned).collect()).collect();
    Stored::new([("venue", venue.to_owned()), ("about", "a\nb".to_owned())]).with_list(ROWS, rows)
}

fn sent(form: Form, edits: &[(&str, &str)], now: &Stored) -> Merged {
    let typed = edits.iter().fold(form, |form, &(name, value)| form.with(name, value));
    now.merge(&tidy(&typed, LANG, &[ROWS.name]).unwrap(), LANG)
}

fn rows(form: &Form) -> String {
    let row = |index| ["name", "price"].map(|field| form.text(&cell("s", index, field))).join("=");
    (0..rows_in(form, "s")).map(row).collect::<Vec<_>>().join(" ")
}

fn clashes(merged: &Merged) -> String {
    merged.findings.clashes.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(" ")
}

#[test]
fn only_what_was_edited_counts_as_changed() {
    let form = || stored("Hall", "A=1").form(LANG).with("about", "a\r\nb");
    let merged = sent(form(), &[], &stored("Barn", "A=2"));
    assert_eq!(["venue", "about"].map(|name| changed(&merged.form, name)), [None, None]);
    assert!(!ROWS.is_changed(&merged.form) && !merged.findings.is_edited);
    assert_eq!(merged.findings.theirs, ["venue", "s[0].price"]);

    let merged = sent(form(), &[("venue", "")], &stored("Hall", "A=2"));
    assert_eq!(changed(&merged.form, "venue"), Some(String::new()));
    assert!(merged.check().is_ok() && merged.findings.is_edited);
}

#[test]
fn a_clash_is_refused_once_and_names_the_other_value() {
    let now = stored("Barn", "A=1");
    let first = sent(stored("Hall", "A=1").form(LANG), &[("venue", "Tent")], &now);
    assert!(first.check().unwrap_err().fault("venue").unwrap().message(LANG).contains("“Barn”"));
    let second = sent(first.form, &[], &now);
    assert!(second.check().is_ok());
    assert_eq!(changed(&second.form, "venue").unwrap(), "Tent");
}

#[test]
fn each_edit_stays_with_its_row() {
    let remove_first: &[_] = &[("s[0].name", ""), ("s[0].price", "")];
    let add: &[_] = &[("s[2].name", "C"), ("s[2].price", "3")];
    let reprice: &[_] = &[("s[1].price", "9")];
    for (shown, edits, now, expected, clash) in [
        ("A=1 B=2", reprice, "A=5 B=2", "A=5 B=9", ""),
        ("A=1 B=2", reprice, "B=2", "B=9", ""),
        ("A=1 B=2", reprice, "B=2 A=1 N=4", "B=9 A=1 N=4", ""),
        ("A=1 B=2", reprice, "A=1 B=9", "A=1 B=9", ""),
        ("A=1 B=2", reprice, "A=1 B=7", "A=1 B=9", "s[1].price"),
        ("A=1 B=2", reprice, "A=1 X=2", "A=1 X=2 B=9", "s[2].name"),
        ("A=1 A=1", reprice, "A=5 A=1", "A=5 A=9", ""),
        ("A=1 A=2", reprice, "A=1", "A=9", "s[0].price"),
        ("A=1 B=2", add, "A=1 B=2 N=4", "A=1 B=2 N=4 C=3", ""),
        ("A=1 B=2", add, "A=1 B=2 C=3", "A=1 B=2 C=3", ""),
        ("A=1 B=2", add, "A=1 B=2 C=4", "A=1 B=2 C=3", "s[2].price"),
        ("A=1 B=2", remove_first, "A=1 B=5", "B=5", ""),
        ("A=1 B=2", remove_first, "B=2", "B=2", ""),
        ("A=1 B=2", remove_first, "A=5 B=2", "A=5 B=2", "s[0].name"),
        ("A=1 B=2", &[("s[0].name", "X")], "X=1 B=2", "X=1 B=2", ""),
        ("", &[], "N=4", "N=4", ""),
    ] {
        let merged = sent(stored("", shown).form(LANG), edits, &stored("", now));
        assert_eq!([rows(&merged.form), clashes(&merged)], [expected, clash], "{shown} {edits:?} {now}");
        assert_eq!(ROWS.is_changed(&merged.form), expected != now, "{shown} {edits:?} {now}");
    }
}

#[test]
fn a_row_that_is_replaced_is_told_from_one_that_is_renamed() {
    let now = stored("", "A=1 B=2");
    let renamed = sent(now.form(LANG), &[("s[1].name", "C")], &now).form;
    let replacement = [("s[1].name", ""), ("s[1].price", ""), ("s[2].name", "C"), ("s[2].price", "2")];
    let replaced = sent(now.form(LANG), &replacement, &now).form;
    assert_eq!(rows(&renamed), rows(&replaced));
    assert_eq!([ROWS.has_removed(&renamed), ROWS.has_removed(&replaced)], [false, true]);
    assert!(ROWS.has_removed(&sent(replaced, &[], &now).form), "it is still so when the form is sent again");
}
