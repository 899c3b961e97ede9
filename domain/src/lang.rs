//! The reader's language.

words! {
    #[derive(Default)]
    pub enum Lang {
        #[default]
        Korean,
        English,
        Japanese,
    }
}

impl Lang {
    /// Texts come in Korean and English; Japanese readers get the English.
    pub fn pick<T>(self, korean: T, english: T) -> T {
        if self == Self::Korean { korean } else { english }
    }

    /// The language of a tag such as `en-GB`.
    pub fn from_tag(tag: &str) -> Option<Self> {
        let primary = tag.trim().split(['-', '_']).next()?;
        [("ko", Self::Korean), ("en", Self::English), ("ja", Self::Japanese)]
            .into_iter()
            .find_map(|(name, lang)| primary.eq_ignore_ascii_case(name).then_some(lang))
    }

    /// The tag of the texts that this reader gets.
    pub fn tag(self) -> &'static str {
        self.pick("ko", "en")
    }
}
