//! Finds out whether a walk's inputs hold stand-ins for secrets, as the inputs from a link do.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeSet;

use ecow::EcoString;
use planscope_config::VariableArgument;
use planscope_plan::AssumptionKind;
use planscope_secrets::mentions_stand_in;
use planscope_syntax::{Span, decode_text};
use planscope_value::AssumptionId;

use super::WalkContext;

/// The key of the assumption behind every result that could not be computed from a stand-in for a secret.
const SECRETS: &str = "secrets";

/// What a walk knows about the stand-ins for secrets in its inputs. It searches only when it is asked.
pub(super) struct SecretStandIns<'a> {
    context: WalkContext<'a>,
    are_in_inputs: OnceCell<bool>,
    are_in_files: Cell<bool>,
    /// The files that were read since the last search.
    unsearched: RefCell<BTreeSet<EcoString>>,
}

impl<'a> SecretStandIns<'a> {
    pub(super) fn new(context: WalkContext<'a>) -> Self {
        Self {
            context,
            are_in_inputs: OnceCell::new(),
            are_in_files: Cell::new(false),
            unsearched: RefCell::default(),
        }
    }

    pub(super) fn note_file(&self, path: &str) {
        self.unsearched.borrow_mut().insert(path.into());
    }

    /// Whether anything that the walk has read holds a stand-in for a secret. If not, no error can be due to one.
    pub(super) fn has_stand_ins(&self) -> bool {
        if *self.are_in_inputs.get_or_init(|| self.input_texts().any(mentions_stand_in)) {
            return true;
        }
        if !self.are_in_files.get() {
            let paths = self.unsearched.take();
            let mut contents = paths.iter().filter_map(|path| self.context.files.read(path));
            self.are_in_files.set(contents.any(|bytes| mentions_stand_in(&decode_text(&bytes))));
        }
        self.are_in_files.get()
    }

    pub(super) fn assume_secret(&self, span: Span) -> AssumptionId {
        let id = self.context.assumptions.note(SECRETS, AssumptionKind::Function, Some(span));
        self.context.assumptions.mark_withheld(id);
        id
    }

    fn input_texts(&self) -> impl Iterator<Item = &'a str> {
        let WalkContext { sources, options, state, .. } = self.context;
        let flags = options.variables.iter().chain(&options.before_variables).filter_map(|flag| match flag {
            VariableArgument::Value { text, .. } => Some(text),
            VariableArgument::File(_) => None,
        });
        let environment = options.environment.iter().map(|(_, text)| text);
        let assumed = options.assumed.values().chain(options.before_assumed.values().flatten());
        let given = flags.chain(environment).chain(assumed).map(String::as_str);
        given.chain(sources.iter().map(|(_, source)| source.text())).chain([state])
    }
}
