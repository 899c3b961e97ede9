//! What a guest can be found by, told from its shape.

use super::Words;
use crate::{ReservationId, account::TypedAddress, input};

/// What was typed at the door, other than a ticket's code. Bare digits may be a booking number or a name.
#[derive(Clone, Debug)]
pub struct Sought {
    pub booking: Option<ReservationId>,
    pub address: Option<TypedAddress>,
    pub name: Option<Words>,
}

impl Sought {
    pub fn new(typed: &str) -> Self {
        let booking = booking_number(typed);
        let is_only_a_booking = booking.is_some() && !typed.trim().chars().all(char::is_numeric);
        Self { booking, address: TypedAddress::new(typed).ok(), name: Words::new(typed).filter(|_| !is_only_a_booking) }
    }
}

/// The number as a receipt shows it, or as someone reads it out: `12`, `#12`, `Order #12` or `주문 12`.
pub fn booking_number(typed: &str) -> Option<ReservationId> {
    let typed = typed.chars().map(input::half_width).collect::<String>().to_lowercase();
    let number = typed.trim().trim_start_matches("order").trim_start_matches("주문");
    number.trim().trim_start_matches('#').trim().parse().ok()
}
