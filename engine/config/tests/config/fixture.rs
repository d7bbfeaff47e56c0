use planscope_config::{Configuration, LoadOptions, Resource, load};
use planscope_eval::Flavor;
use planscope_syntax::{Diagnostic, MemoryFiles, Side, Sources, Span};

pub(crate) fn files(fixture: &str) -> MemoryFiles {
    planscope_fixture::files(fixture).into_iter().collect()
}

pub(crate) struct Loaded {
    pub(crate) configuration: Configuration,
    pub(crate) diagnostics: Vec<Diagnostic>,
    sources: Sources,
}

impl Loaded {
    pub(crate) fn with(fixture: &str, options: &LoadOptions) -> Self {
        let mut sources = Sources::default();
        let (configuration, diagnostics) = load(&files(fixture), Side::After, &mut sources, options);
        Self { configuration, diagnostics, sources }
    }

    pub(crate) fn new(fixture: &str, flavor: Flavor) -> Self {
        Self::with(fixture, &LoadOptions { flavor, ..LoadOptions::default() })
    }

    #[track_caller]
    pub(crate) fn valid(fixture: &str) -> Self {
        let loaded = Self::new(fixture, Flavor::OpenTofu);
        assert_eq!(loaded.report(), "");
        loaded
    }

    pub(crate) fn text(&self, span: Span) -> &str {
        self.sources.text(span)
    }

    pub(crate) fn holds(&self, span: Span) -> bool {
        self.sources.get(span.file).is_some_and(|source| source.text().get(span.range()).is_some())
    }

    pub(crate) fn resource(&self, address: &str) -> Option<&Resource> {
        self.configuration.resource(&address.parse().ok()?)
    }

    pub(crate) fn summaries(&self) -> Vec<&str> {
        self.diagnostics.iter().map(|diagnostic| diagnostic.summary.as_str()).collect()
    }

    /// Each diagnostic with the text that it points at.
    pub(crate) fn report(&self) -> String {
        let describe = |it: &Diagnostic| {
            let place = it.span.and_then(|span| self.place(span)).unwrap_or_default();
            let hint = it.hint.iter().flat_map(|hint| [" ", hint]).collect::<String>();
            format!("{:?} at {place}\n  {}: {}{hint}\n", it.severity, it.summary, it.detail)
        };
        self.diagnostics.iter().map(describe).collect()
    }

    fn place(&self, span: Span) -> Option<String> {
        let source = self.sources.get(span.file)?;
        let first_line = self.text(span).lines().next().unwrap_or_default();
        Some(format!("{}:{} `{first_line}`", source.path, source.position(span.start).line))
    }
}
