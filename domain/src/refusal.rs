//! Why a request was not carried out, in words for the one who sent it.

use std::fmt;

use crate::{Instant, Lang, Text};

macro_rules! codes {
    ($($name:ident $status:literal $korean:literal $english:literal)+) => {
        words! {
            pub enum Code { $($name),+ }
        }

        impl Code {
            /// The HTTP status, outside the lecture routes.
            pub fn status(self) -> u16 {
                match self { $(Self::$name => $status),+ }
            }

            pub fn message(self, lang: Lang) -> &'static str {
                match self { $(Self::$name => lang.pick($korean, $english)),+ }
            }
        }
    };
}

codes! {
    InvalidRequest 400 "유효하지 않은 요청입니다." "The request is not valid."
    InvalidChargeAmount 400 "한 번에 1,000원부터 100,000원까지 충전할 수 있습니다." "Top up between 1,000 and 100,000 won at a time."
    InvalidReleaseAt 400 "유효하지 않은 강연 시작일입니다." "The lecture cannot start in the past."
    AlreadyApplied 400 "이미 지원한 강연입니다." "You have already applied for this lecture."
    StateIsFull 400 "잔여 강연 좌석이 없습니다." "This lecture is full."
    LectureClosed 400 "종료된 강연입니다." "This lecture has already begun."
    Unauthenticated 401 "로그인이 필요합니다." "Please sign in."
    InvalidQueueToken 401 "대기 순서가 끝났습니다. 다시 줄을 서 주세요." "Your place in line has ended. Please join again."
    Forbidden 403 "권한이 없습니다." "You are not allowed to do this."
    StillWaiting 403 "아직 차례가 아닙니다." "It is not your turn yet."
    TopUpDisabled 403 "이 사이트에서는 직접 충전할 수 없습니다." "Topping up is not offered here."
    ResourceNotFound 404 "대상을 찾을 수 없습니다." "It could not be found."
    EmailTaken 409 "이미 가입된 이메일입니다." "This e-mail address already has an account."
    SaleClosed 409 "지금은 판매 기간이 아닙니다." "This is not on sale now."
    SeatTaken 409 "이미 선택된 좌석입니다. 다른 좌석을 골라 주세요." "Someone was quicker. Please pick other seats."
    HoldExists 409 "선점한 좌석이 있습니다. 먼저 결제하거나 취소해 주세요." "You are holding other seats. Pay for them or let them go first."
    SeatLimit 409 "1인당 예매 가능한 좌석 수를 넘었습니다. 이미 예매한 이 회차의 좌석도 포함됩니다." "That is more seats than one buyer may have, counting any that you already have for this date."
    HoldExpired 409 "결제 시간이 지났습니다. 좌석을 다시 골라 주세요." "The hold ran out. Please pick your seats again."
    ReservationCanceled 409 "취소된 예약입니다." "This reservation was cancelled."
    AlreadyPaid 409 "이미 결제한 예약입니다." "This reservation is already paid."
    PaymentInProgress 409 "이 예매의 카드 결제를 확인하고 있습니다. 다시 결제하지 마세요." "A card payment for these seats is being checked. Please do not pay again."
    InsufficientBalance 409 "잔액이 부족합니다." "The balance is too low."
    RefundClosed 409 "환불할 수 있는 기간이 지났습니다." "This ticket can no longer be refunded."
    AlreadyCheckedIn 409 "이미 입장한 티켓입니다." "This ticket has already been used."
    TicketRefunded 409 "환불된 티켓입니다." "This ticket was refunded."
    WrongDate 409 "다른 회차의 티켓입니다." "This ticket is for another date."
    IdempotencyConflict 409 "같은 키로 다른 요청을 이미 보냈습니다." "This key was already used for another request."
    TooLarge 413 "요청이 너무 큽니다. 파일은 20MB, 운영자의 요청은 1MB, 그 밖의 요청은 64KB까지입니다." "The request is too large. A file may have 20 MB, an organiser's request 1 MB, and anything else 64 KB."
    RateLimited 429 "요청이 너무 잦습니다. 잠시 후 다시 시도해 주세요." "Too many requests. Please try again shortly."
    Unexpected 500 "예기치 못한 오류가 발생했습니다." "Something went wrong on our side."
    Busy 503 "지금은 요청이 많습니다. 잠시 후 다시 시도해 주세요." "We are very busy. Please try again shortly."
    GatewayUnavailable 503 "카드 결제사가 응답하지 않습니다. 카드에는 청구되지 않았으니, 잠시 후 다시 시도해 주세요." "The card gateway is not answering. Your card was not charged; please try again shortly."
}

/// What is wrong with one value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    korean: String,
    english: String,
}

impl Fault {
    pub fn new(korean: impl Into<String>, english: impl Into<String>) -> Self {
        Self { korean: korean.into(), english: english.into() }
    }

    pub fn required() -> Self {
        Self::new("필수 항목입니다.", "This is required.")
    }

    pub fn no_such_section() -> Self {
        Self::new("없는 구역입니다.", "There is no such section.")
    }

    pub fn past() -> Self {
        Self::new("이미 지난 시각입니다.", "This time is in the past.")
    }

    pub fn message(&self, lang: Lang) -> &str {
        lang.pick(&self.korean, &self.english)
    }

    /// The refusal of a request whose `field` has this fault.
    pub fn at(self, field: impl Into<String>) -> Refusal {
        Refusal::from(Code::InvalidRequest).because(field, self)
    }
}

/// A refusal changes nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    pub code: Code,
    /// Fields by their path in the request, such as `dates[0].venue`.
    pub faults: Vec<(String, Fault)>,
    /// With `ALREADY_CHECKED_IN`, the time of the first entry.
    pub checked_in_at: Option<Instant>,
    /// With `UNEXPECTED` or `BUSY`, what went wrong. It is for the log, and never for the caller.
    pub cause: Option<Text>,
}

impl Refusal {
    pub fn unexpected(cause: impl fmt::Display) -> Self {
        Self { cause: Some(cause.to_string().into()), ..Code::Unexpected.into() }
    }

    pub fn because(mut self, field: impl Into<String>, fault: Fault) -> Self {
        self.faults.push((field.into(), fault));
        self
    }

    pub fn message(&self, lang: Lang) -> &'static str {
        self.code.message(lang)
    }

    pub fn fault(&self, field: &str) -> Option<&Fault> {
        self.faults.iter().find_map(|(name, fault)| (name == field).then_some(fault))
    }
}

impl From<Code> for Refusal {
    fn from(code: Code) -> Self {
        Self { code, faults: Vec::new(), checked_in_at: None, cause: None }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.message(Lang::English))?;
        self.faults.iter().try_for_each(|(field, fault)| write!(formatter, " {field}: {}", fault.english))
    }
}

impl std::error::Error for Refusal {}
