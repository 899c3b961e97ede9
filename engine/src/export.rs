//! Lists of attendees and applicants, as files for a spreadsheet.

use usher_domain::{Caller, ConcertId, Instant, Lang, LectureId, Refusal, account::Invited};

use crate::sheet::{Cell, Format, Table};
use crate::zone::Zone;
use crate::{Attendee, Engine, Outcome};

/// A file for the caller to save.
#[derive(Clone, Debug)]
pub struct Download {
    /// Made of ASCII words and ids, never of people's text, so it is safe in a header.
    pub name: String,
    pub content_type: &'static str,
    pub bytes: Vec<u8>,
}

impl Engine {
    /// Everyone with a live ticket. Headings are in the caller's language, and times in the concert's zone.
    pub async fn export_attendees(&self, caller: &Caller, concert: ConcertId, format: Format) -> Outcome<Download> {
        let attendees = self.attendees(caller, concert).await?;
        let zone =
            Zone::get(&self.concert(caller, concert).await?.summary.zone_id).map_err(|fault| fault.at("zoneId"))?;
        let headings = caller.lang.pick(
            [
                "공연 일시",
                "장소",
                "구역",
                "열",
                "좌석",
                "좌석 번호",
                "이름",
                "이메일",
                "가격",
                "예약 번호",
                "티켓 코드",
                "입장 시각",
            ],
            [
                "Date",
                "Venue",
                "Section",
                "Row",
                "Seat",
                "Seat number",
                "Name",
                "Email",
                "Price",
                "Reservation",
                "Ticket code",
                "Checked in",
            ],
        );
        let row = move |Attendee { ticket, event, place, name, email }| {
            [
                time(&zone, event.starts_at.into()),
                text(&event.venue),
                text(&place.section),
                Cell::Number(place.row.into()),
                Cell::Number(place.seat.into()),
                Cell::Number(place.number.0.into()),
                text(&name),
                text(email.as_deref().unwrap_or_default()),
                Cell::Number(place.price.0),
                Cell::Number(ticket.reservation.0),
                text(&ticket.code),
                ticket.checked_in_at.map_or(text(""), |at| time(&zone, at)),
            ]
        };
        write(format!("concert-{concert}-attendees"), format, headings, attendees.into_iter().map(row)).await
    }

    /// Everyone with a place, in order of application, with times in `zone`.
    pub async fn export_applicants(
        &self,
        caller: &Caller,
        lecture: LectureId,
        format: Format,
        zone: &Zone,
    ) -> Outcome<Download> {
        let (applicants, zone) = (self.applicants(caller, lecture).await?, zone.clone());
        let headings =
            caller.lang.pick(["사번", "이름", "이메일", "신청 시각"], ["Employee number", "Name", "Email", "Applied"]);
        let rows = applicants.into_iter().map(move |(application, employee)| {
            let (name, email) = employee.map(|known| (known.name, known.email.unwrap_or_default())).unwrap_or_default();
            [text(&application.trainee), text(&name), text(&email), time(&zone, application.applied_at)]
        });
        write(format!("lecture-{lecture}-trainees"), format, headings, rows).await
    }

    /// The links that an import has just made, for a mail merge.
    pub async fn export_invitations(&self, lang: Lang, employees: Vec<Invited>) -> Outcome<Download> {
        let headings = lang.pick(["사번", "이름", "이메일", "초대 링크"], ["Employee number", "Name", "Email", "Link"]);
        let rows = employees.into_iter().map(|Invited { trainee_id, name, email, invitation_url }| {
            [trainee_id, name, email.unwrap_or_default(), invitation_url.unwrap_or_default()].map(|cell| text(&cell))
        });
        write("invitations".to_owned(), Format::Xlsx, headings, rows).await
    }
}

/// Off the request threads: a large sheet takes seconds.
pub(crate) async fn write<const COLUMNS: usize>(
    stem: String,
    format: Format,
    headings: [&'static str; COLUMNS],
    rows: impl Iterator<Item = [Cell; COLUMNS]> + Send + 'static,
) -> Outcome<Download> {
    let work = move || Table { headings: headings.into(), rows: rows.map(Vec::from).collect() }.write(format);
    let bytes = tokio::task::spawn_blocking(work).await.map_err(Refusal::unexpected)?.map_err(Refusal::unexpected)?;
    Ok(Download { name: format!("{stem}.{}", format.extension()), content_type: format.content_type(), bytes })
}

fn text(text: &str) -> Cell {
    Cell::Text(text.into())
}

fn time(zone: &Zone, at: Instant) -> Cell {
    Cell::Text(format!("{:.19}", zone.local(at).to_string()))
}
