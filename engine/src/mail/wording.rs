//! What each letter says, in Korean and English.

use usher_domain::{
    AccountId, Caller, Code, DateId, Instant, Lang, LectureId, Won,
    concert::Event,
    funding::CardReturn,
    lecture::{Lecture, LectureText},
    mail::Topic,
    seating::Place,
    ticket::Order,
    wording::{seat, won},
};

use super::refunds::unusual_opening;
use crate::{Engine, Outcome, zone::Zone};

/// Plain text, so that nothing a user typed can be markup.
pub(crate) struct Words {
    pub subject: String,
    pub body: String,
}

/// What a letter is about, for below its opening.
pub(super) struct Matter {
    pub name: Option<String>,
    pub details: String,
}

/// The heading and the first paragraph, in Korean and in English.
pub(super) type Opening = [(&'static str, &'static str); 2];

impl Words {
    fn new([korean, english]: Opening, Matter { name, details }: Matter, lang: Lang) -> Self {
        let (heading, opening) = lang.pick(korean, english);
        let subject = name.map_or(heading.into(), |name| format!("{heading}: {name}"));
        Self { subject, body: format!("{opening}\n\n{details}\n") }
    }
}

impl Engine {
    /// A reader whose language is unknown gets both.
    pub(crate) async fn word(&self, topic: &Topic, reader: Option<AccountId>, lang: Option<Lang>) -> Outcome<Words> {
        if let Some(lang) = lang {
            return self.word_in(topic, reader, lang).await;
        }
        let (korean, english) =
            (self.word_in(topic, reader, Lang::Korean).await?, self.word_in(topic, reader, Lang::English).await?);
        let subject = format!("{} / {}", korean.subject, english.subject);
        Ok(Words { subject, body: format!("{}\n{}", korean.body, english.body) })
    }

    async fn word_in(&self, topic: &Topic, reader: Option<AccountId>, lang: Lang) -> Outcome<Words> {
        let matter = match topic {
            Topic::Verification { url }
            | Topic::PasswordReset { url }
            | Topic::Appointment { url }
            | Topic::Invitation { url } => Matter { name: None, details: url.to_string() },
            Topic::Receipt { reservation } => self.receipt(&self.order(&Caller::operator(), *reservation).await?, lang),
            Topic::DateMoved { date } | Topic::NewVenue { date } => self.date_matter(*date, "").await?,
            Topic::DateCanceled { date } => {
                self.date_matter(*date, &self.canceled_sums(*date, reader, lang).await?).await?
            }
            Topic::CardReturn { card_return } => {
                let back = self.store.get::<CardReturn>(*card_return).await?.ok_or(Code::ResourceNotFound)?;
                let opening = unusual_opening(&back).unwrap_or(opening(topic));
                return Ok(Words::new(opening, self.return_matter(back, lang).await?, lang));
            }
            Topic::Promotion { lecture } | Topic::LectureMoved { lecture } | Topic::LectureCalledOff { lecture } => {
                self.lecture_matter(*lecture).await?
            }
        };
        Ok(Words::new(opening(topic), matter, lang))
    }

    /// Without the tickets' codes: a mailbox is read by more people than an account is.
    fn receipt(&self, order: &Order, lang: Lang) -> Matter {
        let seats = order.seats.iter().map(|place| priced_seat(place, place.price, lang));
        let bill =
            format!("{}{}: {}", seats.collect::<String>(), lang.pick("합계", "Total"), won(order.amount.0, lang));
        self.event_matter(&order.event, &format!("{bill}\n\n{}/reservations/{}", self.site.public_url, order.key))
    }

    async fn date_matter(&self, id: DateId, sums: &str) -> Outcome<Matter> {
        // The letter may be newer than this node's views.
        self.catch_up().await?;
        let views = self.views();
        let date = &views.hall(id).ok_or(Code::ResourceNotFound)?.date;
        let event = Event::new(&views.show(date.concert)?.concert, date);
        Ok(self.event_matter(&event, &format!("{sums}{}/account", self.site.public_url)))
    }

    pub(super) fn event_matter(
        &self,
        Event { name, artist, venue, starts_at, zone_id, .. }: &Event,
        rest: &str,
    ) -> Matter {
        let when = local_time((*starts_at).into(), &Zone::get(zone_id).unwrap_or_else(|_| self.zone.clone()));
        Matter { name: Some(name.to_string()), details: format!("{name}\n{artist}\n{when}\n{venue}\n\n{rest}") }
    }

    async fn lecture_matter(&self, id: LectureId) -> Outcome<Matter> {
        let (lecture, text) = (self.store.get::<Lecture>(id).await?, self.store.get::<LectureText>(id).await?);
        let (Lecture { name, starts_at, .. }, text) = lecture.zip(text).ok_or(Code::ResourceNotFound)?;
        let (when, site) = (local_time(starts_at, &self.zone), &self.site.public_url);
        let details = format!("{name}\n{}\n{when}\n{}\n\n{site}/lectures/{id}", text.trainer, text.location);
        Ok(Matter { name: Some(name.to_string()), details })
    }
}

/// A line of a bill.
pub(super) fn priced_seat(place: &Place, amount: Won, lang: Lang) -> String {
    format!("{} {}: {}\n", place.section, seat(place.row, place.seat, lang), won(amount.0, lang))
}

fn local_time(at: Instant, zone: &Zone) -> String {
    format!("{} ({})", zone.local(at).format("%Y-%m-%d %H:%M"), zone.name())
}

fn opening(topic: &Topic) -> Opening {
    match topic {
        Topic::Receipt { .. } => [
            ("예매 완료", "예매가 완료되었습니다. 입장할 때 아래 링크에서 티켓의 QR 코드를 보여 주세요."),
            ("Your tickets", "Your booking is complete. At the door, show each ticket's QR code from the link below."),
        ],
        Topic::Verification { .. } => [
            ("이메일 주소 확인", "아래 링크에서 이메일 주소를 확인해 주세요. 가입한 적이 없다면 무시하셔도 됩니다."),
            (
                "Confirm your e-mail address",
                "Open this link to confirm your address. If you did not sign up, ignore it.",
            ),
        ],
        Topic::PasswordReset { .. } => [
            (
                "비밀번호 설정",
                "아래 링크에서 새 비밀번호를 정해 주세요. 링크는 한 번만 쓸 수 있습니다. 요청한 적이 없다면 무시하셔도 됩니다.",
            ),
            (
                "Set your password",
                "Open this link to set a new password. It works once. If you did not expect it, ignore it.",
            ),
        ],
        Topic::Appointment { .. } => [
            (
                "운영진 초대",
                "주최자가 이 주소를 운영진에 추가했습니다. 하루 안에 아래 링크에서 비밀번호를 정하면 관리 화면을 쓸 수 있습니다.",
            ),
            (
                "You are on the staff",
                "An organiser has added this address to the staff. Open this link within a day, and choose a password for the console.",
            ),
        ],
        Topic::Invitation { .. } => [
            ("강연 신청 초대", "아래 링크에서 사번을 계정에 연결하면 강연을 신청할 수 있습니다. 본인만 사용해 주세요."),
            (
                "Your invitation to lectures",
                "Open this link to tie your employee number to an account, and apply for lectures. It is for you alone.",
            ),
        ],
        Topic::Promotion { .. } => [
            ("신청 확정", "자리가 나서 대기하던 강연의 신청이 확정되었습니다. 참석할 수 없다면 취소해 주세요."),
            ("You have a place", "A place came free, and it is yours. If you cannot come, please cancel."),
        ],
        Topic::LectureMoved { .. } => [
            ("강연 일정 변경", "신청하신 강연의 일시나 장소가 아래와 같이 바뀌었습니다."),
            ("New time or place", "A lecture that you applied for has moved, as below."),
        ],
        Topic::LectureCalledOff { .. } => [
            ("강연 취소", "신청하신 강연이 취소되었습니다."),
            ("Called off", "A lecture that you applied for has been called off."),
        ],
        Topic::DateMoved { .. } => [
            (
                "공연 일정 변경",
                "공연 일정이 아래와 같이 바뀌었습니다. 티켓은 그대로 유효하며, 공연 시작 전까지 수수료 없이 환불할 수 있습니다.",
            ),
            (
                "New date",
                "The concert has moved to the time below. Your tickets stay valid, and until it begins you can have them refunded in full.",
            ),
        ],
        Topic::NewVenue { .. } => [
            ("공연 장소 변경", "공연 장소가 아래와 같이 바뀌었습니다. 티켓은 그대로 유효합니다."),
            ("New venue", "The concert's venue has changed, as below. Your tickets stay valid."),
        ],
        Topic::DateCanceled { .. } => [
            ("공연 취소", "아래 회차가 취소되었습니다. 티켓은 따로 신청하지 않아도 환불됩니다."),
            ("Cancelled", "The date below is cancelled. Your tickets for it are refunded, and you need do nothing."),
        ],
        Topic::CardReturn { .. } => [
            ("카드 환불", "아래 금액을 카드로 돌려보냈습니다. 카드사에 반영되기까지 며칠 걸릴 수 있습니다."),
            (
                "Sent back to your card",
                "The amount below is sent back to your card, which may take a few days to show it.",
            ),
        ],
    }
}
