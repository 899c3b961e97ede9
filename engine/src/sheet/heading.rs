//! Recognises a roster's headings by the spellings that people use.

use usher_domain::Lang;

use super::Cause;

/// Folded spellings in two tiers. The second counts only when no heading is in the first: beside "사번",
/// an "ID" is a login. "No" and "번호" are in neither, as they usually count the rows.
const NUMBER: [&str; 2] = [
    "사번 사원번호 직원번호 직번 임직원번호 사원코드 사원id 직원id employeenumber employeeno employeenum \
     employeeid employeecode empno empid empnumber staffnumber staffno staffid personnelnumber traineeid",
    "id number employee",
];
const EMAIL: [&str; 2] = [
    "회사이메일 회사메일 사내메일 업무이메일 업무메일 workemail companyemail businessemail",
    "이메일 이메일주소 메일 메일주소 전자우편 전자메일 e메일 email email주소 emailaddress mail mailaddress",
];
const WHOLE_NAME: &str = "성명 성함 사원명 직원명 임직원명 사원이름 직원이름 fullname employeename empname staffname";
const OTHER_WHOLE_NAME: &str = "한글이름 한글성명 displayname";
/// Beside a column for one part of the name, this is the other part.
const BARE_NAME: &str = "이름 name";
const GIVEN_NAME: &str = "firstname firstnames givenname givennames forename forenames 명";
const MIDDLE_NAME: &str = "middlename middlenames";
const FAMILY_NAME: &str = "성 성씨 lastname surname familyname";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Column {
    Number,
    Name,
    Email,
}

impl Column {
    pub fn title(self, lang: Lang) -> &'static str {
        match self {
            Self::Number => lang.pick("사번", "employee number"),
            Self::Name => lang.pick("이름", "name"),
            Self::Email => lang.pick("이메일", "email"),
        }
    }
}

/// Where a row's values are.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub number: usize,
    pub email: usize,
    /// The whole name, or with `family` the given name.
    pub name: usize,
    pub middle: Option<usize>,
    pub family: Option<usize>,
}

impl Layout {
    /// Each column that is read, with its position.
    pub fn columns(self) -> impl Iterator<Item = (Column, usize)> {
        let names = [Some(self.name), self.middle, self.family].into_iter().flatten().map(|at| (Column::Name, at));
        [(Column::Number, self.number)].into_iter().chain(names).chain([(Column::Email, self.email)])
    }
}

/// For each column, the ways in which its heading can be read.
pub(super) struct Headings(Vec<Vec<String>>);

impl Headings {
    pub fn in_row(cells: &[String]) -> Self {
        Self(cells.iter().map(|cell| fold(cell).into()).collect())
    }

    /// Two rows, of which cells are merged. A merged cell has its text at the top left, in a CSV file too.
    pub fn in_rows(upper: &[String], lower: &[String]) -> Self {
        let mut group = "";
        let column = |index| {
            let (above, below) = (cell(upper, index), cell(lower, index));
            if !above.is_empty() {
                group = above;
            }
            match below {
                "" => fold(above).into(),
                _ => [fold(below), fold(&format!("{group} {below}")), fold(&format!("{below} {group}"))].concat(),
            }
        };
        Self((0..upper.len().max(lower.len())).map(column).collect())
    }

    pub fn locate(&self) -> Result<Layout, Cause> {
        let (numbers, emails) = (self.first_of(NUMBER), self.first_of(EMAIL));
        let (names, families) = self.names();
        let found = [(Column::Number, &numbers), (Column::Name, &names), (Column::Email, &emails)];
        let mut missing = found.iter().filter(|(_, positions)| positions.is_empty());
        match (missing.next(), missing.next()) {
            (Some(_), Some(_)) => return Err(Cause::NoHeadings),
            (Some((column, _)), None) => return Err(Cause::NoColumn(*column)),
            _ => {}
        }
        if let Some((column, _)) = found.iter().chain([&(Column::Name, &families)]).find(|(_, at)| at.len() > 1) {
            return Err(Cause::TwoColumns(*column));
        }
        let family = families.first().copied();
        let middle = family.and(self.spelled(MIDDLE_NAME).first().copied());
        Ok(Layout { number: numbers[0], email: emails[0], name: names[0], middle, family })
    }

    /// The columns of the name, and those of the family name if it stands apart. A whole name is preferred.
    fn names(&self) -> (Vec<usize>, Vec<usize>) {
        let [whole, other_whole, given, family] =
            [WHOLE_NAME, OTHER_WHOLE_NAME, GIVEN_NAME, FAMILY_NAME].map(|spellings| self.spelled(spellings));
        let mut bare = self.spelled(BARE_NAME);
        // "Name" under "Employee" is read both ways.
        bare.retain(|position| !whole.contains(position));
        match (&whole[..], &bare[..], &given[..], &family[..]) {
            ([_, ..], _, _, [_, ..]) => (whole, vec![]),
            ([], [_, ..], [], [_, ..]) => (bare, family),
            ([], [_, ..], [_, ..], []) => (given, bare),
            ([], [], [_, ..], [_, ..]) if other_whole.is_empty() => (given, family),
            ([], [], _, _) => (other_whole, vec![]),
            _ => ([whole, bare].concat(), vec![]),
        }
    }

    fn first_of(&self, tiers: [&str; 2]) -> Vec<usize> {
        tiers.into_iter().map(|tier| self.spelled(tier)).find(|found| !found.is_empty()).unwrap_or_default()
    }

    fn spelled(&self, spellings: &str) -> Vec<usize> {
        let matches = |forms: &[String]| spellings.split(' ').any(|spelling| forms.iter().any(|form| form == spelling));
        (0..self.0.len()).filter(|&index| matches(&self.0[index])).collect()
    }
}

/// A row may end before its last columns.
pub(super) fn cell(cells: &[String], index: usize) -> &str {
    cells.get(index).map_or("", String::as_str)
}

/// A heading without case, spaces and punctuation: whole, and without a remark as in "사번 (필수)".
fn fold(heading: &str) -> [String; 2] {
    let letters = |text: &str| text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect();
    [letters(heading), letters(heading.split(['(', '[', '/', '\n']).next().unwrap_or_default())]
}
