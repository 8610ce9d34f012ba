//! A table with a word a row: `Sentence #,Word,POS,Tag`.

use csv::StringRecord;

use super::header::Header;
use super::rows::Row;
use crate::corpus::Passage;
use crate::corpus::passage::field;
use crate::corpus::tags::{Sentence, is_tag};
use crate::error::{Error, Result};

const NUMBER: &[&str] =
    &["sentence_#", "sentence#", "sentence_id", "sentence_idx", "sentence_no", "sentence_number", "sent_id"];

pub struct WordColumns {
    header: Header,
    number: Option<usize>,
    word: usize,
    tag: Option<usize>,
}

impl WordColumns {
    /// Gives the header back if it is not that of such a table.
    pub(super) fn find(header: Header) -> Result<Self, Header> {
        let (number, tag) = (header.column(NUMBER), header.column(&["tag", "ner_tag", "ner", "label"]));
        let has_passages = header.column(&["text", "word_labels"]).is_some();
        match header.column(&["word", "token"]) {
            Some(word) if number.or(tag).is_some() && !has_passages => {
                Ok(Self { number: number.or(header.column(&["sentence"])), header, word, tag })
            }
            _ => Err(header),
        }
    }

    pub(super) fn is_whole(&self, row: &StringRecord) -> bool {
        match self.tag {
            Some(tag) => self.header.check_width(row, &[Some(self.word), self.tag]).is_ok() && is_tag(row[tag].trim()),
            None => self.header.is_filled_by(row),
        }
    }

    /// A sentence ends where another number is given. In a table with no numbers, it ends at an empty row.
    pub(super) fn read(&self, rows: impl Iterator<Item = Result<Row>>) -> Result<Vec<Passage>> {
        let (mut passages, mut sentence) = (Vec::new(), Vec::<(String, StringRecord)>::new());
        for row in rows {
            let (place, row) = row?;
            let is_next = match &row {
                Some(row) => {
                    let number = self.number(row);
                    number.is_some() && sentence.first().is_some_and(|(_, first)| self.number(first) != number)
                }
                None => self.number.is_none(),
            };
            if is_next {
                passages.extend(self.passage(&std::mem::take(&mut sentence))?);
            }
            sentence.extend(row.map(|row| (place, row)));
        }
        passages.extend(self.passage(&sentence)?);
        Ok(passages)
    }

    fn number<'a>(&self, row: &'a StringRecord) -> Option<&'a str> {
        row.get(self.number?).map(str::trim).filter(|number| !number.is_empty())
    }

    /// Each of the other columns becomes a list with an item for each word.
    fn passage(&self, rows: &[(String, StringRecord)]) -> Result<Option<Passage>> {
        let Some((place, first)) = rows.first() else { return Ok(None) };
        let mut sentence = Sentence::new(place);
        for (place, row) in rows {
            let checked = self.header.check_width(row, &[Some(self.word), self.tag]);
            checked
                .and_then(|()| check_word(&row[self.word]))
                .and_then(|()| sentence.push(row[self.word].trim(), self.tag.map(|tag| row[tag].trim())))
                .map_err(|error| error.at(place))?;
        }
        let mut passage = sentence.finish();
        for column in self.header.others(&[self.number, Some(self.word), self.tag]) {
            let cells = Vec::from_iter(rows.iter().map(|(_, row)| row.get(column).unwrap_or_default()));
            passage.fields.insert(self.header.names[column].clone(), field(&cells));
        }
        passage.fields.extend(self.number(first).map(|number| ("id".to_owned(), field(number))));
        Ok(Some(passage))
    }
}

fn check_word(word: &str) -> Result<()> {
    if word.trim().contains(['\n', '\r']) {
        return Err(Error::input("the word runs over several lines; a quotation mark as a word is written \"\"\"\""));
    }
    Ok(())
}
