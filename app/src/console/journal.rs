//! The record of who did what.

use usher_domain::journal::Action;
use usher_domain::{AccountId, Lang};

use super::frame::frame;
use super::widgets::{all, heading, hint, link, paging, table, text};
use crate::page::{Reply, Visit};
use crate::ui::{self, Form, Html, time};

pub async fn show(visit: Visit) -> Reply {
    let (lang, zone) = (visit.lang, visit.engine.zone());
    let deeds = visit.engine.journal(&visit.caller, paging(&visit)).await?;
    let rows = deeds.contents.iter().map(|row| {
        let who = row.actor_name.as_deref().unwrap_or(lang.pick("서버 관리자", "The server's operator"));
        let deed = &row.deed;
        [text(wording(deed.action, lang)), subject(&deed.subject, lang), text(who), text(time::stamp(deed.at, zone))]
    });
    let title = lang.pick("작업 기록", "Journal");
    let headings = lang.pick(["작업", "대상", "한 사람", "시각"], ["What", "To what", "Who", "When"]);
    let content = [
        heading(title, [hint(zone.name())]),
        table(headings, rows, lang.pick("아직 기록이 없습니다.", "Nothing has been done yet.")),
        all(ui::pager(&visit, &deeds)),
    ];
    frame(&visit, title, &Form::new(lang), all(content))
}

/// The journal knows people by id alone, which leads to their page.
fn subject(subject: &str, lang: Lang) -> Html {
    let (first, rest) = subject.split_at(subject.find(':').unwrap_or(subject.len()));
    match first.parse::<AccountId>() {
        Ok(id) => {
            let label = format!("{} …{}{rest}", lang.pick("회원", "Person"), &first[first.len() - 6..]);
            link(&format!("/admin/people/{id}"), &label)
        }
        Err(_) => text(subject),
    }
}

fn wording(action: Action, lang: Lang) -> &'static str {
    let (korean, english) = match action {
        Action::CreateConcert => ("공연 등록", "Created a concert"),
        Action::EditConcert => ("공연 수정", "Changed a concert"),
        Action::AddDate => ("회차 추가", "Added a date"),
        Action::EditDate => ("회차 수정", "Changed a date"),
        Action::CancelDate => ("회차 취소", "Cancelled a date"),
        Action::SteerQueue => ("대기열 조정", "Steered the line"),
        Action::BlockSeats => ("좌석 판매 제외", "Blocked seats"),
        Action::ReleaseSeats => ("좌석 판매 재개", "Released seats"),
        Action::GiveSeats => ("초대권 발급", "Gave seats away"),
        Action::Refund => ("티켓 환불", "Refunded a ticket"),
        Action::UndoCheckIn => ("입장 취소", "Undid an entry"),
        Action::Credit => ("잔액 지급", "Added credit"),
        Action::Withdraw => ("출금", "Recorded a withdrawal"),
        Action::ImportAccounts => ("계정 가져오기", "Imported accounts"),
        Action::SetRole => ("권한 변경", "Set a role"),
        Action::IssueResetLink => ("비밀번호 링크 발급", "Issued a reset link"),
        Action::EraseAccount => ("개인정보 삭제", "Erased an account"),
        Action::IssueKey => ("API 키 발급", "Issued an API key"),
        Action::RevokeKey => ("API 키 폐기", "Revoked an API key"),
        Action::CreateLecture => ("강연 등록", "Created a lecture"),
        Action::EditLecture => ("강연 수정", "Changed a lecture"),
        Action::CallOffLecture => ("강연 취소", "Called off a lecture"),
        Action::RemoveApplicant => ("신청자 제외", "Removed an applicant"),
        Action::ImportRoster => ("명부 가져오기", "Imported a roster"),
        Action::ReissueInvitation => ("초대 재발급", "Reissued an invitation"),
        Action::DeactivateEmployee => ("직원 비활성화", "Deactivated an employee"),
        Action::ActivateEmployee => ("직원 활성화", "Reactivated an employee"),
        Action::RevokeVouchers => ("상품권 사용 중지", "Revoked vouchers"),
        Action::IssueVouchers => ("상품권 발급", "Issued vouchers"),
    };
    lang.pick(korean, english)
}
