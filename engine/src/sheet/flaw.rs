//! Why a roster file cannot be read, and what to do about it, in both languages.

use usher_domain::{Fault, Lang};

use super::{Column, MAX_ROWS};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Flaw {
    /// Counted as a spreadsheet shows it: from 1, with titles and blank rows.
    pub row: Option<u32>,
    pub cause: Cause,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Cause {
    TooLarge,
    TooManyRows,
    NotASheet,
    OldOrLocked,
    Encoding,
    NoHeadings,
    NoColumn(Column),
    TwoColumns(Column),
    TwoSheets(String, String),
    NoEmployees,
    AllHidden,
    OpenQuote,
    ExtraCells,
    ErrorValue(Column),
    ControlCharacter,
    Reformatted(String),
    Repeated { value: String, first_row: u32 },
    Empty(Column),
    Invalid(Column, Fault),
}

impl Cause {
    pub fn at(self, row: u32) -> Flaw {
        Flaw { row: Some(row), cause: self }
    }

    fn korean(&self) -> String {
        let title = |column: &Column| column.title(Lang::Korean);
        match self {
            Self::TooLarge => "파일이 너무 큽니다. 명단 시트만 남겨 20MB 이하로 저장해 주세요.".into(),
            Self::TooManyRows => format!("한 번에 {MAX_ROWS}명까지 가져올 수 있습니다. 파일을 나누어 주세요."),
            Self::NotASheet => "CSV나 XLSX 파일이 아니거나 손상되었습니다. XLSX로 다시 저장해 주세요.".into(),
            Self::OldOrLocked => "예전 형식(XLS)이거나 암호가 걸린 파일입니다. 암호 없이 XLSX로 저장해 주세요.".into(),
            Self::Encoding => "읽을 수 없는 글자가 있습니다. XLSX나 CSV UTF-8로 저장해 주세요.".into(),
            Self::NoHeadings => "머리글 행이 없습니다. 열 이름을 사번, 이름, 이메일로 적어 주세요.".into(),
            Self::NoColumn(column) => format!("머리글에 ‘{}’ 열이 없습니다.", title(column)),
            Self::TwoColumns(column) => format!("‘{}’ 열이 둘 이상입니다. 하나만 남겨 주세요.", title(column)),
            Self::TwoSheets(one, other) => {
                format!("‘{one}’, ‘{other}’ 시트에 모두 명단이 있습니다. 하나만 남겨 주세요.")
            }
            Self::NoEmployees => "머리글 아래에 직원이 없습니다.".into(),
            Self::AllHidden => "직원이 있는 행이 모두 숨겨져 있습니다. 필터나 숨기기를 풀어 주세요.".into(),
            Self::Empty(column) => format!("‘{}’ 칸이 비어 있습니다.", title(column)),
            Self::Invalid(column, fault) => format!("‘{}’ 칸: {}", title(column), fault.message(Lang::Korean)),
            Self::ControlCharacter => "이름에 보이지 않는 제어 문자가 있습니다. 다시 입력해 주세요.".into(),
            Self::OpenQuote => "큰따옴표가 닫히지 않았습니다.".into(),
            Self::ExtraCells => "머리글보다 칸이 많습니다. 구분 기호가 든 값은 큰따옴표로 감싸 주세요.".into(),
            Self::ErrorValue(column) => format!("‘{}’ 칸에 수식 오류가 있습니다.", title(column)),
            Self::Reformatted(value) => {
                format!(
                    "사번 ‘{value}’: 날짜나 숫자 서식으로 바뀐 값입니다. 열 서식을 텍스트로 바꾸고 다시 입력해 주세요."
                )
            }
            Self::Repeated { value, first_row } => {
                format!("사번 ‘{value}’: {first_row}행에도 있습니다.")
            }
        }
    }

    fn english(&self) -> String {
        let title = |column: &Column| column.title(Lang::English);
        match self {
            Self::TooLarge => "The file is too large. Keep only the roster's sheet, within 20 MB.".into(),
            Self::TooManyRows => format!("A roster has at most {MAX_ROWS} employees. Split the file."),
            Self::NotASheet => "This is not a CSV or XLSX file, or it is damaged. Save it again as XLSX.".into(),
            Self::OldOrLocked => "This is an old XLS file, or it has a password. Save it as XLSX without one.".into(),
            Self::Encoding => "Some characters cannot be read. Save the file as XLSX or CSV UTF-8.".into(),
            Self::NoHeadings => "There is no heading row. Name the columns employee number, name and email.".into(),
            Self::NoColumn(column) => format!("The headings have no “{}” column.", title(column)),
            Self::TwoColumns(column) => format!("There is more than one “{}” column. Keep one.", title(column)),
            Self::TwoSheets(one, other) => format!("The sheets “{one}” and “{other}” both hold a roster. Keep one."),
            Self::NoEmployees => "There are no employees under the headings.".into(),
            Self::AllHidden => "Every employee’s row is hidden. Clear the filter, or unhide the rows.".into(),
            Self::Empty(column) => format!("The {} is missing.", title(column)),
            Self::Invalid(column, fault) => format!("In “{}”: {}", title(column), fault.message(Lang::English)),
            Self::ControlCharacter => "The name holds a control character. Type it again.".into(),
            Self::OpenQuote => "A double quote is never closed.".into(),
            Self::ExtraCells => "There are more cells than headings. Quote a value that holds the separator.".into(),
            Self::ErrorValue(column) => format!("The “{}” cell holds a formula error.", title(column)),
            Self::Reformatted(value) => format!(
                "The employee number “{value}” was turned into a date or a formatted number. \
                 Format the column as text and enter it again."
            ),
            Self::Repeated { value, first_row } => {
                format!("The employee number “{value}” is also in row {first_row}.")
            }
        }
    }
}

impl From<Cause> for Flaw {
    fn from(cause: Cause) -> Self {
        Self { row: None, cause }
    }
}

impl Flaw {
    pub fn message(&self, lang: Lang) -> String {
        let (korean, english) = match self.row {
            Some(row) => (format!("{row}행: {}", self.cause.korean()), format!("Row {row}: {}", self.cause.english())),
            None => (self.cause.korean(), self.cause.english()),
        };
        lang.pick(korean, english)
    }
}
