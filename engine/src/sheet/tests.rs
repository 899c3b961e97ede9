//! Rosters as people save them, and exports as Excel reads them.

use std::io::{Cursor, Write};

use calamine::{Data, Reader, Xlsx};
use proptest::prelude::*;
use rust_xlsxwriter::{Workbook, Worksheet};
use unicode_normalization::UnicodeNormalization;
use usher_domain::Lang;

use super::*;

// 똠 is in CP949 but not in EUC-KR.
const CLEAN: &str = "사번,이름,이메일\r\n00006,홍길동,gil@example.org\r\n00417,김똠,tom@example.org\r\n";
const PEOPLE: [[&str; 3]; 2] = [["00006", "홍길동", "gil@example.org"], ["00417", "김똠", "tom@example.org"]];

fn people(bytes: impl AsRef<[u8]>) -> Vec<[String; 3]> {
    let records = read_roster(bytes.as_ref()).unwrap().records;
    assert_eq!(records.iter().find(|record| record.spoilt.is_some()), None);
    records.into_iter().map(|record| [record.number, record.name, record.email]).collect()
}

fn flaw(bytes: impl AsRef<[u8]>) -> Flaw {
    let first = |sheet: Sheet| sheet.records.into_iter().find_map(|record| Some(record.spoilt?.at(record.row)));
    read_roster(bytes.as_ref()).map_or_else(Some, first).unwrap()
}

/// All doubts, in English.
fn doubted(bytes: impl AsRef<[u8]>) -> String {
    let doubts = doubts(&read_roster(bytes.as_ref()).unwrap());
    doubts.iter().map(|doubt| doubt.message(Lang::English)).collect::<Vec<_>>().join(" ")
}

fn fill(sheet: &mut Worksheet) -> &mut Worksheet {
    sheet.write_row(0, 0, ["사번", "이름", "이메일"]).unwrap().write_row_matrix(1, 0, PEOPLE).unwrap()
}

/// The clean roster as a workbook, after `edit`.
fn workbook(edit: impl FnOnce(&mut Worksheet)) -> Vec<u8> {
    let mut workbook = Workbook::new();
    edit(fill(workbook.add_worksheet()));
    workbook.save_to_buffer().unwrap()
}

#[test]
fn every_way_that_excel_saves_gives_the_same_rows() {
    let marked = format!("\u{FEFF}{CLEAN}");
    let utf16: Vec<u8> = marked.replace(',', "\t").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let cp949 = encoding_rs::EUC_KR.encode(CLEAN).0.into_owned();
    for bytes in [CLEAN.into(), marked.into_bytes(), utf16, cp949, workbook(|_| {})] {
        assert_eq!(people(bytes), PEOPLE);
    }
}

#[test]
fn separators_titles_blank_rows_and_spellings_change_nothing() {
    for text in [
        CLEAN.replace(',', ";"),
        CLEAN.nfd().collect(),
        CLEAN.replace(',', " | "),
        CLEAN.replace("\r\n", "\r"),
        CLEAN.replace("\r\n", "\n\n,,\n"),
        format!("sep=,\n2027년 직원 명단, 인사팀\n\n{CLEAN}사번,이름,이메일\n"),
        CLEAN.replace("사번,이름,이메일", "Employee No.,FULL NAME,E-mail Address"),
        CLEAN.replace("사번,이름,이메일", "사원 번호 (필수),성 명,메일주소*"),
        CLEAN.replace("00006", "=\"00006\"").replace("00417", "'00417\u{A0}"),
        CLEAN.replace("00006", "００００６").replace("00417", "\u{202A}004\u{200B}17\u{202C}"),
        "No,email,ID,성명,사번\n1,gil@example.org,gil,홍길동,00006\n2,tom@example.org,tom,김똠,00417".into(),
    ] {
        assert_eq!(people(&text), PEOPLE, "{text}");
    }
}

#[test]
fn a_name_that_was_wrapped_or_pasted_has_plain_spaces() {
    assert_eq!(
        people("id,name,email\n2027.01,\"Lu\u{A0}de\r\nOrtiz\",lu@example.org"),
        [["2027.01", "Lu de Ortiz", "lu@example.org"]]
    );
}

#[test]
fn a_flaw_names_the_row_that_a_spreadsheet_shows_in_both_languages() {
    let found = flaw(format!("\"Staff\nlist\"\r\n\r\n{CLEAN}\r\n\r\n00006,Again,again@example.org"));
    assert_eq!(found.message(Lang::English), "Row 8: The employee number “00006” is also in row 4.");
    assert_eq!(found.message(Lang::Korean), "8행: 사번 ‘00006’: 4행에도 있습니다.");
}

#[test]
fn what_would_be_misread_is_refused() {
    for (row, cause) in [
        ("7,Ortiz, Lu,lu@example.org", Cause::ExtraCells),
        ("7,\"Lu,lu@example.org\n8,Io,io@example.org", Cause::OpenQuote),
        ("7,#N/A,lu@example.org", Cause::ErrorValue(Column::Name)),
        ("7,L\u{FFFD},lu@example.org", Cause::Encoding),
        ("7,\u{1B}[32mLu,lu@example.org", Cause::ControlCharacter),
        ("1.204,Lu,lu@example.org", Cause::Reformatted("1.204".into())),
        ("1204.0,Lu,lu@example.org", Cause::Reformatted("1204.0".into())),
        ("2.02E+11,Lu,lu@example.org", Cause::Reformatted("2.02E+11".into())),
        ("\"1,204\",Lu,lu@example.org", Cause::Reformatted("1,204".into())),
    ] {
        assert_eq!(flaw(format!("{CLEAN}{row}")), cause.at(4));
    }
}

#[test]
fn a_file_that_is_no_roster_says_why() {
    assert_eq!(flaw("사번;이름\n1;Lu"), Cause::NoColumn(Column::Email).at(1));
    assert_eq!(flaw("사번,이름,성명,email\n1,a,b,c"), Cause::TwoColumns(Column::Name).at(1));
    assert_eq!(flaw("사번,이름,이메일\n").cause, Cause::NoEmployees);
    assert_eq!(flaw("").cause, Cause::NoHeadings);
    assert_eq!(flaw(b"\xD0\xCF\x11\xE0\xA1\xB1").cause, Cause::OldOrLocked);
    assert_eq!(flaw(b"\x89PNG\r\n\x1A\n\0\0").cause, Cause::NotASheet);
    assert_eq!(flaw(&workbook(|_| {})[..900]).cause, Cause::NotASheet);
}

#[test]
fn number_cells_are_read_as_excel_shows_them() {
    let format = |code: &str| rust_xlsxwriter::Format::new().set_num_format(code);
    let with = |number: f64, code: &str| {
        workbook(|sheet| {
            sheet.write_number_with_format(1, 0, number, &format(code)).unwrap();
        })
    };
    assert_eq!(people(with(6.0, "00000")), PEOPLE);
    for (number, code, shown) in [
        (417.0, r#""E"00000"#, "E00417"),
        (417.0, r"00\-0000", "00-0417"),
        (417.0, "000000_ ", "000417"),
        (417.0, r"[<=999]0000;00000", "0417"),
        (417.0, r#""E"General"#, "E417"),
        (417.0, r#""E"@"#, "E417"),
        (202_700_000_006.0, "General", "202700000006"),
        (202_700_000_006.0, "@", "202700000006"),
        (202_700_000_006.0, "0.00E+00", "202700000006"),
        (1_204.0, "#,##0", "1204"),
        (1_204.0, "0.00", "1204"),
    ] {
        assert_eq!(people(with(number, code))[0][0], shown, "{code}");
    }
    let short_address = workbook(|sheet| {
        sheet.write_string_with_format(1, 2, "gil", &format(r#"@"@example.org""#)).unwrap();
    });
    assert_eq!(people(short_address), PEOPLE);
    assert_eq!(flaw(with(6.4, "00000")), Cause::Reformatted("6.4".into()).at(2));
    assert_eq!(flaw(with(6.0, &"0".repeat(300))), Cause::Reformatted("6".into()).at(2));
    assert_eq!(flaw(with(46_389.0, "yyyy-mm-dd")), Cause::Reformatted("2027-01-02".into()).at(2));
}

#[test]
fn a_name_is_whole_however_its_parts_are_spread_over_columns() {
    for (headings, rows, names) in [
        ("성,이름", ["홍,길동", "이,이슬"], ["홍길동", "이이슬"]),
        ("Name,Lastname", ["Lu,de Ortiz", "Io,"], ["Lu de Ortiz", "Io"]),
        ("Surname,First name,Middle name", ["Ortiz,Lu,Mar", "홍,길동,"], ["Lu Mar Ortiz", "홍길동"]),
        ("Name,First name", ["Ortiz,Lu", "Marsh,Io"], ["Lu Ortiz", "Io Marsh"]),
        ("Name,First name", ["Lu Ortiz,Lu", "홍길동,길동"], ["Lu Ortiz", "홍길동"]),
        ("Name,Last name", ["Lu Ortiz,Ortiz", "홍길동,홍"], ["Lu Ortiz", "홍길동"]),
        ("Name,Last name", ["Lu Ortiz,Ortiz", "Io,Marsh"], ["Lu Ortiz", "Io Marsh"]),
        ("성,이름,성명", ["홍,길동,홍길동", "김,똠,김똠"], ["홍길동", "김똠"]),
        ("이름,First name,Last name", ["홍길동,Gildong,Hong", "김똠,Tom,Kim"], ["홍길동", "김똠"]),
        ("이름,성", ["홍길동,남", "김똠,여"], ["홍길동", "김똠"]),
        ("이름,성", ["홍길동,남", "김똠,-"], ["홍길동", "김똠"]),
        ("이름,성", ["홍길동,Male", "김똠,2"], ["홍길동", "김똠"]),
        ("성,이름", ["남,길동", "여,똠"], ["남길동", "여똠"]),
        ("성,이름", ["이,이슬", "하,하늘"], ["이이슬", "하하늘"]),
    ] {
        let [first, second] = rows;
        let found = people(format!("id,{headings},email\n1,{first},a@example.org\n2,{second},b@example.org"));
        assert_eq!([&found[0][1], &found[1][1]], names, "{headings}");
    }
    assert_eq!(flaw("id,first name,email\n1,Lu,lu@example.org"), Cause::NoColumn(Column::Name).at(1));
    assert_eq!(flaw("id,성,이름,email\n1,#N/A,Lu,lu@example.org"), Cause::ErrorValue(Column::Name).at(2));
}

#[test]
fn headings_in_two_rows_are_read() {
    let rows = "00006,홍,길동,010,gil@example.org\n00417,김,똠,011,tom@example.org\n";
    for headings in [
        "사번,성명,,연락처,\n,성,이름,전화,이메일\n",
        "사번,이름,,전화,이메일\n,성,이름,,\n",
        "직원 명단\nEmployee,Name,,E-mail,\nNo.,Last,First,Private,Work\n",
    ] {
        assert_eq!(people(format!("{headings}{rows}")), PEOPLE, "{headings}");
    }
    let repeated = "사번,성,이름,연락처,\n,,,전화,이메일\n";
    assert_eq!(people(format!("{repeated}{rows}{repeated}")), PEOPLE);

    let mut book = Workbook::new();
    let (sheet, plain) = (book.add_worksheet(), rust_xlsxwriter::Format::new());
    sheet.merge_range(0, 0, 1, 0, "사번", &plain).unwrap().merge_range(0, 1, 0, 2, "인적 사항", &plain).unwrap();
    sheet.write_row(1, 1, ["이름", "이메일"]).unwrap().write_row_matrix(2, 0, PEOPLE).unwrap();
    assert_eq!(people(book.save_to_buffer().unwrap()), PEOPLE);
    assert_eq!(people("사번,이름,이메일\n,홍길동,\n"), [["", "홍길동", ""]], "an employee is not taken for headings");
}

#[test]
fn hidden_rows_are_left_out_and_counted() {
    let mut book = Workbook::new();
    book.add_worksheet().write(1, 0, "Read me").unwrap().set_row_hidden(1).unwrap();
    let sheet = fill(book.add_worksheet().set_name("R&D").unwrap());
    sheet.write_row(4, 0, ["00006", "Leaver", "#N/A"]).unwrap();
    sheet.set_row_hidden(3).unwrap().set_row_hidden(4).unwrap();
    let bytes = book.save_to_buffer().unwrap();
    assert_eq!(people(&bytes), PEOPLE);
    assert!(doubted(&bytes).starts_with("Hidden rows left out: 1, the first being row 5."));
    let filtered = workbook(|sheet| {
        sheet.set_row_hidden(1).unwrap().set_row_hidden(2).unwrap();
    });
    assert_eq!(flaw(filtered).cause, Cause::AllHidden);
}

#[test]
fn names_that_a_guessed_encoding_may_have_spoilt_get_a_warning() {
    for names in [["Jörg Weiss", "Renée Roy"], ["Björn Ek", "Io Marsh"], ["Émile Roy", "Io Marsh"]] {
        let text = format!("id,name,email\n1,{},a@example.org\n2,{},b@example.org", names[0], names[1]);
        let found = doubted(encoding_rs::MACINTOSH.encode(&text).0);
        assert!(found.starts_with("Names whose letters may be misread") && found.contains("in row 2"), "{found}");
        assert_eq!(doubted(text), "");
    }
    let korean = format!("{CLEAN}00500,김민수B,a@example.org\n00501,이솔(Sol Lee),b@example.org");
    assert_eq!(doubted(encoding_rs::EUC_KR.encode(&korean).0), "");
}

#[test]
fn the_roster_is_found_behind_a_cover_sheet_and_two_rosters_are_refused() {
    let mut book = Workbook::new();
    book.add_worksheet().write(0, 0, "Read me").unwrap();
    fill(book.add_worksheet());
    fill(book.add_worksheet()).set_hidden(true);
    assert_eq!(people(book.save_to_buffer().unwrap()), PEOPLE);
    fill(book.add_worksheet());
    assert_eq!(flaw(book.save_to_buffer().unwrap()).cause, Cause::TwoSheets("Sheet2".into(), "Sheet4".into()));
}

#[test]
fn a_cell_in_the_far_corner_does_not_make_the_sheet_huge() {
    let sparse = workbook(|sheet| {
        sheet.write(1_048_575, 16_383, "stray").unwrap();
    });
    assert_eq!(people(sparse), PEOPLE);
}

#[test]
fn a_zip_bomb_is_refused_whatever_size_it_declares() {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    archive.start_file("xl/sharedStrings.xml", zip::write::SimpleFileOptions::default()).unwrap();
    archive.write_all(&[b' '; 100_000]).unwrap();
    let mut bytes = archive.finish().unwrap().into_inner();
    let size_field = bytes.windows(4).rposition(|mark| mark == b"PK\x01\x02").unwrap() + 24;
    for (declared, cause) in [(4_000_000_000_u32, Cause::TooLarge), (10, Cause::NotASheet)] {
        bytes[size_field..size_field + 4].copy_from_slice(&declared.to_le_bytes());
        assert_eq!(flaw(&bytes).cause, cause);
    }
}

#[test]
fn the_limits_on_rows_and_bytes_are_exact() {
    let rows: String = (0..MAX_ROWS).map(|number| format!("{number},a,b\n")).collect();
    assert_eq!(people(format!("id,name,email\n{rows}")).len(), MAX_ROWS);
    assert_eq!(flaw(format!("id,name,email\n{rows}x,a,b")), Cause::TooManyRows.at(50_002));
    assert_eq!(flaw(vec![b' '; MAX_UPLOAD_BYTES + 1]).cause, Cause::TooLarge);
}

#[test]
fn numbers_that_may_have_lost_their_zeros_get_a_warning() {
    let warning = |numbers: &[&str]| {
        let rows: String = numbers.iter().map(|number| format!("{number},a,{number}@example.org\n")).collect();
        doubted(format!("id,name,email\n{rows}"))
    };
    let found = warning(&["10417", "6", "417"]);
    assert!(found.contains("5 digits: 2, such as 6 in row 3") && found.contains("should be 00006"), "{found}");
    assert_eq!(warning(&["00006", "006"]), "Rows 2 and 3 have the same number but for leading zeros.");
    for numbers in [&["00006", "10417"][..], &["A7", "10417"], &["006", "417", "2027001"]] {
        assert_eq!(warning(numbers), "", "{numbers:?}");
    }
}

#[test]
fn a_shared_address_and_one_without_a_dot_get_a_warning() {
    let message = doubted(format!("{CLEAN}00500,Lu,GIL\u{200B}＠example.org\n00501,Io,io@example"));
    assert!(message.starts_with("Rows 2 and 4 have the same") && message.contains("row 5, io@example,"), "{message}");
}

const AWKWARD: [&str; 5] = ["홍길동", "00006", "=1+1", "+82 team", "Reyes, \"Kit\"\nand guest"];

fn awkward_table() -> Table {
    let rows = AWKWARD.map(|text| vec![Cell::Text(text.into()), Cell::Number(-500)]);
    Table { headings: vec!["이름", "금액"], rows: rows.into() }
}

#[test]
fn csv_has_one_byte_order_mark_no_formula_and_every_character() {
    let text = String::from_utf8(awkward_table().write(Format::Csv).unwrap()).unwrap();
    assert!(text.starts_with('\u{FEFF}') && text.matches('\u{FEFF}').count() == 1);
    let rows: Vec<(String, i64)> =
        csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect();
    assert_eq!(rows, ["홍길동", "00006", "'=1+1", "'+82 team", AWKWARD[4]].map(|text| (text.to_owned(), -500)));
}

#[test]
fn xlsx_has_text_cells_and_no_formula() {
    let mut book = Xlsx::new(Cursor::new(awkward_table().write(Format::Xlsx).unwrap())).unwrap();
    let cells = book.worksheet_range("Sheet1").unwrap();
    let rows: Vec<_> = cells.rows().skip(1).collect();
    assert_eq!(rows, AWKWARD.map(|text| [Data::String(text.into()), Data::Float(-500.0)]));
    assert!(book.worksheet_formula("Sheet1").unwrap().is_empty());
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn an_exported_roster_reads_back_the_same(number in "[0-9]{1,20}", name in "[가-힣A-Z][가-힣a-z,;|\"]{0,12}[a-z]") {
        let person = [number, name, "a@example.org".to_owned()];
        let table = Table { headings: vec!["사번", "이름", "이메일"], rows: vec![person.clone().map(Cell::Text).into()] };
        for format in [Format::Csv, Format::Xlsx] {
            prop_assert_eq!(people(table.write(format).unwrap()), std::slice::from_ref(&person));
        }
    }
}
