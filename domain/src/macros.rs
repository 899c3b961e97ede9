//! The derives that each family of types shares, stated once.

/// Structs that requests and replies are made of, in camelCase.
macro_rules! wire {
    ($($item:item)+) => {$(
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
        #[serde(rename_all = "camelCase")]
        $item
    )+};
}

/// Request bodies. A missing field takes its default, so that the rule can name every fault at once.
/// A form with optional fields denies unknown ones, since a misspelt name would otherwise mean the default.
macro_rules! form {
    ($($item:item)+) => {wire! {$(
        #[derive(Default)]
        #[serde(default)]
        $item
    )+}};
}

/// Plain enums, spelled in capitals on the wire and in the database.
macro_rules! words {
    ($($(#[$meta:meta])* pub enum $name:ident { $($body:tt)* })+) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
        #[serde(rename_all = "SCREAMING_SNAKE_CASE")]
        $(#[$meta])*
        pub enum $name { $($body)* }

        column!(Text: $name);
    )+};
}

/// Says how types are kept in a column.
macro_rules! column {
    ($kind:ident: $($name:ty),+) => {$(
        impl $crate::state::Column for $name {
            const KIND: $crate::state::Kind = $crate::state::Kind::$kind;
        }
    )+};
}

/// A table's row. Fields are its columns, the primary key first; it travels as a JSON array in that order.
macro_rules! row {
    ($(
        $(#[$meta:meta])*
        $name:ident in $table:literal ($($key:ident: $key_type:ty),+) {
            $($(#[$field_meta:meta])* $field:ident: $type:ty,)*
        }
    )+) => {$(
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, serde::Deserialize)]
        pub struct $name {
            $(pub $key: $key_type,)+
            $($(#[$field_meta])* pub $field: $type,)*
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                use serde::ser::SerializeTuple;
                let mut row = serializer.serialize_tuple(<Self as $crate::state::Row>::SCHEMA.columns.len())?;
                $(row.serialize_element(&self.$key)?;)+
                $(row.serialize_element(&self.$field)?;)*
                row.end()
            }
        }

        #[allow(unused_parens, clippy::clone_on_copy)]
        impl $crate::state::Row for $name {
            type Key = ($($key_type),+);

            const SCHEMA: &'static $crate::state::Schema = &$crate::state::Schema {
                table: $table,
                key_len: [$(stringify!($key)),+].len(),
                columns: &[
                    $((stringify!($key), <$key_type as $crate::state::Column>::KIND),)+
                    $((stringify!($field), <$type as $crate::state::Column>::KIND),)*
                ],
            };

            fn key(&self) -> Self::Key {
                ($(self.$key.clone()),+)
            }
        }
    )+};
}
