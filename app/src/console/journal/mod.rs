//! The record of who did what.

mod change;

use leptos::prelude::*;
use usher_domain::journal::{Action, Target};
use usher_domain::{Lang, Text, TicketId};
use usher_engine::DeedRow;

use super::frame::frame;
use super::widgets::{all, heading, hint, link, over, paging, table, text};
use super::{people, staff};
use crate::page::{Reply, Visit};
use crate::text::{grouped, seats};
use crate::ui::{self, Form, Html, ToHtml, time};

pub async fn show(visit: Visit) -> Reply {
    let (lang, zone) = (visit.lang, visit.engine.zone());
    let deeds = visit.engine.journal(&visit.caller, paging(&visit)).await?;
    let rows = deeds.contents.iter().map(|row| {
        let who = row.actor_name.as_deref().unwrap_or(lang.pick("서버 관리자", "The server's operator"));
        let deed = &row.deed;
        let venues = row.event.as_ref().and_then(|event| time::zone(&event.zone_id).ok());
        let changes =
            all(deed.changes.iter().map(|change| change::line(change, venues.as_ref().unwrap_or(zone), lang)));
        let subject = view! { <div>{target(row, lang)} {changes}</div> }.html();
        [over(text(wording(deed.action, lang)), &time::stamp(deed.at, zone)), subject, text(who)]
    });
    let title = lang.pick("작업 기록", "Journal");
    let headings = lang.pick(["작업", "대상", "작업자"], ["What", "To what", "Who"]);
    let content = [
        heading(title, [hint(zone.name())]),
        table(headings, rows, lang.pick("아직 기록이 없습니다.", "Nothing has been done yet.")),
        all(ui::pager(&visit, &deeds)),
    ];
    frame(&visit, title, &Form::new(lang), all(content))
}

/// People and dates are stored by id, and shown as they are today.
fn target(DeedRow { deed, person_name, event, .. }: &DeedRow, lang: Lang) -> Html {
    let person = |id, detail: &str| over(people::link_to(id, person_name.as_ref(), lang), detail);
    let when =
        event.as_ref().and_then(|event| Some(time::long(event.starts_at, &time::zone(&event.zone_id).ok()?, lang)));
    let date = |concert: &Text| when.as_ref().map_or_else(|| concert.to_string(), |when| format!("{concert} · {when}"));
    let ticket = |id: &TicketId, detail: &str| {
        link(&format!("/admin/tickets/{id}"), &format!("{} {id}{detail}", lang.pick("티켓", "Ticket")))
    };
    match &deed.target {
        Target::Date { concert, .. } => text(date(concert)),
        Target::Seats { concert, count, .. } => text(format!("{} · {}", date(concert), seats(*count as u32, lang))),
        // Where the changes are known, they say more than the line's whole state.
        Target::Line { concert, .. } if !deed.changes.is_empty() => text(concert),
        Target::Line { concert, paused, active_limit, batch_size, notice } => {
            let state =
                if *paused { lang.pick("일시 중지", "paused") } else { lang.pick("입장 중", "admitting") };
            let (limit, batch) = (grouped(*active_limit), grouped(*batch_size));
            let rules = lang.pick(
                format!("동시 {limit}명, 한 번에 {batch}명"),
                format!("{limit} inside at once, batch size {batch}"),
            );
            let notice = notice.as_ref().map(|notice| format!(" · “{notice}”")).unwrap_or_default();
            text(format!("{concert} · {state} · {rules}{notice}"))
        }
        Target::Ticket { ticket: id } => ticket(id, ""),
        Target::Refund { ticket: id, amount } => ticket(id, &format!(" · {}", ui::won(*amount, lang))),
        Target::Account { account } => person(*account, ""),
        Target::Money { account, amount } => person(*account, &ui::won(*amount, lang)),
        Target::Role { account, role } => person(*account, staff::role_name(*role, lang)),
        Target::People { count } => {
            text(grouped(*count as i64) + lang.pick("명", if *count == 1 { " person" } else { " people" }))
        }
        Target::Vouchers { label, count, amount } => text(format!("{label}: {count} × {}", ui::won(*amount, lang))),
        Target::Named { .. } | Target::Employee { .. } | Target::Applicant { .. } => text(&deed.target),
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
        Action::DeleteEmployee => ("직원 삭제", "Deleted an employee"),
        Action::RevokeVouchers => ("상품권 사용 중지", "Revoked vouchers"),
        Action::SettleCardMatter => ("카드 문제 처리 완료", "Marked a card matter as settled"),
        Action::IssueVouchers => ("상품권 발급", "Issued vouchers"),
    };
    lang.pick(korean, english)
}
