//! The record of who did what.

mod change;

use leptos::prelude::*;
use usher_domain::Lang;
use usher_domain::journal::Action;
use usher_engine::DeedRow;

use super::frame::frame;
use super::widgets::{all, heading, hint, link, over, paging, table, text};
use super::{people, staff};
use crate::page::{Reply, Visit};
use crate::text::{grouped, seats, won};
use crate::ui::{self, Form, Html, ToHtml, time};

pub async fn show(visit: Visit) -> Reply {
    let (lang, zone) = (visit.lang, visit.engine.zone());
    let deeds = visit.engine.journal(&visit.caller, paging(&visit)).await?;
    let rows = deeds.contents.iter().map(|row| {
        let who = row.actor_name.as_deref().unwrap_or(lang.pick("서버 관리자", "The server's operator"));
        let deed = &row.deed;
        let (target, changes) = deed.parts();
        // Where the changes are known, they say more than the line's whole state.
        let steered = steering(target, lang).filter(|_| deed.action == Action::SteerQueue && !changes.is_empty());
        let target = steered.map_or_else(|| subject(row, target, lang), |(concert, _)| text(concert));
        let venues = row.event.as_ref().and_then(|event| time::zone(&event.zone_id).ok());
        let changes = all(changes.iter().map(|change| change::line(change, venues.as_ref().unwrap_or(zone), lang)));
        let subject = view! { <div>{target} {changes}</div> }.html();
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
fn subject(DeedRow { deed, person_name, event, .. }: &DeedRow, stored: &str, lang: Lang) -> Html {
    let Some((id, name)) = deed.person().zip(person_name.as_ref()) else {
        let when =
            event.as_ref().and_then(|event| Some(time::long(event.starts_at, &time::zone(&event.zone_id).ok()?, lang)));
        let shown = spell_out(deed.action, stored, when.as_deref(), lang).unwrap_or_else(|| stored.to_owned());
        return deed.ticket().map_or_else(|| text(&shown), |ticket| link(&format!("/admin/tickets/{ticket}"), &shown));
    };
    let (_, detail) = stored.split_once(": ").unwrap_or_default();
    let detail =
        money(detail, lang).or_else(|| staff::stored_role(detail).map(|role| staff::role_name(role, lang).into()));
    over(people::link_to(id, name, lang), &detail.unwrap_or_default())
}

/// Subjects are stored in signs that belong to no language. `None` for one that reads well as it is.
fn spell_out(action: Action, stored: &str, when: Option<&str>, lang: Lang) -> Option<String> {
    let date = |stored: &str| Some(format!("{} · {}", stored.rsplit_once(" #")?.0, when?));
    let ticket = |stored: &str| Some(format!("{} {}", lang.pick("티켓", "Ticket"), stored.strip_prefix('#')?));
    match action {
        Action::AddDate | Action::EditDate | Action::CancelDate => date(stored),
        Action::BlockSeats | Action::ReleaseSeats | Action::GiveSeats => {
            let (place, count) = stored.rsplit_once(" × ")?;
            Some(format!("{} · {}", date(place)?, seats(count.parse().ok()?, lang)))
        }
        Action::SteerQueue => steering(stored, lang).map(|(concert, state)| format!("{concert} · {state}")),
        Action::UndoCheckIn => ticket(stored),
        Action::Refund => {
            let (id, price) = stored.split_once(": ")?;
            Some(format!("{} · {}", ticket(id)?, money(price, lang)?))
        }
        Action::IssueVouchers => {
            let (batch, value) = stored.rsplit_once(" × ")?;
            Some(format!("{batch} × {}", money(value, lang)?))
        }
        Action::ImportAccounts | Action::ImportRoster => {
            let count: i64 = stored.parse().ok()?;
            Some(grouped(count) + lang.pick("명", if count == 1 { " person" } else { " people" }))
        }
        _ => None,
    }
}

/// The concert and its line's state, from `CONCERT ▶ LIMIT/BATCH NOTICE`.
fn steering(stored: &str, lang: Lang) -> Option<(&str, String)> {
    stored.match_indices(['▶', '⏸']).find_map(|(at, sign)| {
        let (concert, rest) = (&stored[..at], stored[at + sign.len()..].strip_prefix(' ')?);
        let (numbers, notice) = rest.split_once(' ').unwrap_or((rest, ""));
        let (limit, batch) = numbers.split_once('/')?;
        let (limit, batch) = (grouped(limit.parse::<i64>().ok()?), grouped(batch.parse::<i64>().ok()?));
        let state =
            if sign == "⏸" { lang.pick("일시 중지", "paused") } else { lang.pick("입장 중", "admitting") };
        let rules = lang
            .pick(format!("동시 {limit}명, 한 번에 {batch}명"), format!("{limit} inside at once, batch size {batch}"));
        let notice = if notice.is_empty() { String::new() } else { format!(" · “{notice}”") };
        Some((concert.trim_end(), format!("{state} · {rules}{notice}")))
    })
}

fn money(stored: &str, lang: Lang) -> Option<String> {
    Some(won(stored.strip_prefix('₩')?.parse().ok()?, lang))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn signs_are_spelled_out_whatever_a_name_holds() {
        for (action, stored, shown) in [
            (
                Action::SteerQueue,
                "▶ Play ⏸ 1000/50 Back ▶ soon",
                "▶ Play · paused · 1,000 inside at once, batch size 50 · “Back ▶ soon”",
            ),
            (Action::SteerQueue, "Noon ▶ 100/100", "Noon · admitting · 100 inside at once, batch size 100"),
            (Action::BlockSeats, "A × B #2 #1 × 4", "A × B #2 · Sat 1 May · 4 seats"),
            (Action::Refund, "#7: ₩50000", "Ticket 7 · ₩50,000"),
            (Action::IssueVouchers, "Fans: 3 × ₩10000", "Fans: 3 × ₩10,000"),
            (Action::ImportRoster, "50000", "50,000 people"),
        ] {
            assert_eq!(spell_out(action, stored, Some("Sat 1 May"), Lang::English).as_deref(), Some(shown));
        }
    }
}
