//! Pages of rows, newest first.

use crate::{Fault, Refusal};

form! {
    #[derive(Copy)]
    #[cfg_attr(feature = "openapi", derive(utoipa::IntoParams), into_params(parameter_in = Query))]
    pub struct PageQuery {
        /// Rows a page: 10 by default, 100 at most.
        pub size: Option<i64>,
        /// The `lastKey` of the page before.
        pub last_key: Option<i64>,
    }
}

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
pub struct Page<T> {
    pub contents: Vec<T>,
    pub is_first: bool,
    pub is_last: bool,
    pub size: usize,
    pub has_next: bool,
    pub is_empty: bool,
    pub last_key: Option<i64>,
}

/// A checked [`PageQuery`].
#[derive(Clone, Copy, Debug)]
pub struct Paging {
    /// Rows have keys below this.
    pub before: i64,
    size: usize,
    is_first: bool,
}

impl PageQuery {
    pub fn of(size: i64) -> Self {
        Self { size: Some(size), last_key: None }
    }

    pub fn check(self) -> Result<Paging, Refusal> {
        match usize::try_from(self.size.unwrap_or(10).min(100)) {
            Ok(size @ 1..) => {
                Ok(Paging { before: self.last_key.unwrap_or(i64::MAX), size, is_first: self.last_key.is_none() })
            }
            _ => Err(Fault::new("1 이상이어야 합니다.", "This must be 1 or more.").at("size")),
        }
    }
}

impl Paging {
    /// One more than the page holds, to learn whether another follows.
    pub fn rows_to_read(self) -> usize {
        self.size + 1
    }

    pub fn page<T>(self, rows: impl IntoIterator<Item = T>, key: impl Fn(&T) -> i64) -> Page<T> {
        let mut rows = rows.into_iter();
        let contents: Vec<T> = rows.by_ref().take(self.size).collect();
        let has_next = rows.next().is_some();
        Page {
            is_first: self.is_first,
            is_last: !has_next,
            size: self.size,
            has_next,
            is_empty: contents.is_empty(),
            last_key: contents.last().map(key),
            contents,
        }
    }
}

impl<T> Page<T> {
    pub fn map<U>(self, change: impl FnMut(T) -> U) -> Page<U> {
        let Self { contents, is_first, is_last, size, has_next, is_empty, last_key } = self;
        Page {
            contents: contents.into_iter().map(change).collect(),
            is_first,
            is_last,
            size,
            has_next,
            is_empty,
            last_key,
        }
    }
}
