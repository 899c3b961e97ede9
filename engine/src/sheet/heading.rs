//! Recognises a roster's heading row by the spellings that people use.

use usher_domain::Lang;

use super::Cause;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Column {
    Number,
    Name,
    Email,
}

impl Column {
    pub(super) const ALL: [Self; 3] = [Self::Number, Self::Name, Self::Email];

    pub fn title(self, lang: Lang) -> &'static str {
        match self {
            Self::Number => lang.pick("사번", "employee number"),
            Self::Name => lang.pick("이름", "name"),
            Self::Email => lang.pick("이메일", "email"),
        }
    }

    /// Folded spellings in two tiers. The second counts only when no heading is in the first: beside "사번",
    /// an "ID" is a login. "No" and "번호" are in neither, as they usually count the rows.
    fn spellings(self) -> [&'static str; 2] {
        match self {
            Self::Number => [
                "사번 사원번호 직원번호 직번 임직원번호 사원코드 사원id 직원id employeenumber employeeno employeenum \
                 employeeid employeecode empno empid empnumber staffnumber staffno staffid personnelnumber traineeid",
                "id number employee",
            ],
            Self::Name => [
                "이름 성명 성함 사원명 직원명 임직원명 사원이름 직원이름 name fullname employeename empname staffname",
                "한글이름 한글성명 displayname",
            ],
            Self::Email => [
                "회사이메일 회사메일 사내메일 업무이메일 업무메일 workemail companyemail businessemail",
                "이메일 이메일주소 메일 메일주소 전자우편 전자메일 e메일 email email주소 emailaddress mail mailaddress",
            ],
        }
    }

    fn positions(self, headings: &[[String; 2]]) -> Vec<usize> {
        let named_in = |tier: &str| -> Vec<usize> {
            let matches =
                |forms: &[String; 2]| tier.split(' ').any(|spelling| forms.iter().any(|form| form == spelling));
            (0..headings.len()).filter(|&index| matches(&headings[index])).collect()
        };
        self.spellings().into_iter().map(named_in).find(|found| !found.is_empty()).unwrap_or_default()
    }
}

/// A heading without case, spaces and punctuation: whole, and without a remark as in "사번 (필수)".
fn fold(heading: &str) -> [String; 2] {
    let letters = |text: &str| text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect();
    [letters(heading), letters(heading.split(['(', '[', '/', '\n']).next().unwrap_or_default())]
}

/// Where the columns of [`Column::ALL`] are, if `cells` is the heading row.
pub(super) fn locate(cells: &[String]) -> Result<[usize; 3], Cause> {
    let headings: Vec<_> = cells.iter().map(|cell| fold(cell)).collect();
    let found = Column::ALL.map(|column| (column, column.positions(&headings)));
    let mut missing = found.iter().filter(|(_, positions)| positions.is_empty());
    match (missing.next(), missing.next()) {
        (Some(_), Some(_)) => Err(Cause::NoHeadings),
        (Some((column, _)), None) => Err(Cause::NoColumn(*column)),
        _ => match found.iter().find(|(_, positions)| positions.len() > 1) {
            Some((column, _)) => Err(Cause::TwoColumns(*column)),
            None => Ok(found.map(|(_, positions)| positions[0])),
        },
    }
}
