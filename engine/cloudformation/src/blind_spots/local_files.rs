//! Edits to the local files that a template names.
//!
//! `aws cloudformation package` and SAM upload each under a hash of its content and write that into the
//! template. So a resource changes with its files, though its template stays the same.

use std::collections::{BTreeMap, BTreeSet};

use ecow::{EcoString, eco_format};
use planscope_plan::{AssumptionKind, BlindSpot, StackAssumption, StackBlindSpot};
use planscope_syntax::json::{Kind, Node};
use planscope_syntax::{Diagnostic, Files, Span, decode_text, join_path};
use planscope_value::Value;

use super::declarations::{Declaration, declarations};
use super::{Version, spot};
use crate::context::Context;
use crate::template::document::{is_same_document, member, members, parse_quietly, scalar};
use crate::template::transforms::INCLUDE;

/// The most files and folders that one run looks at. Symbolic links can make a tree endless.
const MAX_ENTRIES: usize = 200_000;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Content {
    /// Packaging reads it, and goes on to the paths that it names.
    Template,
    /// A file or a folder that is uploaded as it is.
    Artefact,
    /// Something in such a folder.
    Inside,
}

/// For each type, the way from a resource to a path that may be local. `*` is every member of an object.
const PACKAGED: &[(&str, &str, Content)] = &[
    ("AWS::ApiGateway::RestApi", "Properties/BodyS3Location", Content::Artefact),
    ("AWS::ApiGatewayV2::Api", "Properties/BodyS3Location", Content::Artefact),
    ("AWS::AppSync::FunctionConfiguration", "Properties/CodeS3Location", Content::Artefact),
    ("AWS::AppSync::FunctionConfiguration", "Properties/RequestMappingTemplateS3Location", Content::Artefact),
    (
        "AWS::AppSync::FunctionConfiguration",
        "Properties/ResponseMappingTemplateS3Location",
        Content::Artefact,
    ),
    ("AWS::AppSync::GraphQLSchema", "Properties/DefinitionS3Location", Content::Artefact),
    ("AWS::AppSync::Resolver", "Properties/CodeS3Location", Content::Artefact),
    ("AWS::AppSync::Resolver", "Properties/RequestMappingTemplateS3Location", Content::Artefact),
    ("AWS::AppSync::Resolver", "Properties/ResponseMappingTemplateS3Location", Content::Artefact),
    ("AWS::CloudFormation::ModuleVersion", "Properties/ModulePackage", Content::Artefact),
    ("AWS::CloudFormation::ResourceVersion", "Properties/SchemaHandlerPackage", Content::Artefact),
    ("AWS::CloudFormation::Stack", "Properties/TemplateURL", Content::Template),
    ("AWS::CloudFormation::StackSet", "Properties/TemplateURL", Content::Template),
    ("AWS::CodeCommit::Repository", "Properties/Code/S3", Content::Artefact),
    ("AWS::ElasticBeanstalk::ApplicationVersion", "Properties/SourceBundle", Content::Artefact),
    ("AWS::Glue::Job", "Properties/Command/ScriptLocation", Content::Artefact),
    ("AWS::Lambda::Function", "Metadata/DockerContext", Content::Artefact),
    ("AWS::Lambda::Function", "Properties/Code", Content::Artefact),
    ("AWS::Lambda::LayerVersion", "Properties/Content", Content::Artefact),
    ("AWS::Serverless::Api", "Properties/DefinitionUri", Content::Artefact),
    ("AWS::Serverless::Application", "Properties/Location", Content::Template),
    (FUNCTION, "Metadata/DockerContext", Content::Artefact),
    (FUNCTION, "Properties/CodeUri", Content::Artefact),
    ("AWS::Serverless::GraphQLApi", "Properties/Functions/*/CodeUri", Content::Artefact),
    ("AWS::Serverless::GraphQLApi", "Properties/Resolvers/*/*/CodeUri", Content::Artefact),
    ("AWS::Serverless::GraphQLApi", "Properties/SchemaUri", Content::Artefact),
    ("AWS::Serverless::HttpApi", "Properties/DefinitionUri", Content::Artefact),
    ("AWS::Serverless::LayerVersion", "Properties/ContentUri", Content::Artefact),
    ("AWS::Serverless::StateMachine", "Properties/DefinitionUri", Content::Artefact),
    ("AWS::StepFunctions::StateMachine", "Properties/DefinitionS3Location", Content::Artefact),
];
const FUNCTION: &str = "AWS::Serverless::Function";

/// A local path, as a template has it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct LocalPath {
    text: EcoString,
    content: Content,
}

/// Only of paths that both templates name: an edit to the path itself is in the change set.
pub(super) fn edited([before, after]: [Version<'_>; 2], context: &mut Context<'_>) -> Vec<BlindSpot> {
    let named_before = local_paths(&before.outline.written);
    let mut walk = before.files.zip(after.files).map(|(old, new)| Walk { sides: [old, new], entries: 0 });
    let mut differences = BTreeMap::new();
    let mut spots = Vec::new();
    for (key, span) in local_paths(&after.outline.written) {
        let (address, path) = &key;
        let stack = after.stack;
        let is_off = stack.template.resources.contains_key(address)
            && stack.resource(address).is_none()
            && !stack.is_undecided(address);
        if is_off || !named_before.contains_key(&key) {
            continue;
        }
        let difference = differences.entry(path.clone()).or_insert_with(|| {
            match context.options.edited_files.contains(path.text.as_str()) {
                true => Some(path.text.clone()),
                false => walk.as_mut()?.first_difference(path, span, context),
            }
        });
        spots.extend(difference.clone().map(|file| {
            let kind = StackBlindSpot::LocalFile { named: path.text.clone(), file };
            spot(address.clone(), kind, Some(span), [&Value::NULL; 2])
        }));
    }
    spots
}

/// Where each is written, with the address of its declaration.
fn local_paths(root: &Node) -> BTreeMap<(EcoString, LocalPath), Span> {
    let has_shared_code =
        member(root, "Globals").is_some_and(|it| !follow(it, "Function/CodeUri").is_empty());
    let mut found = BTreeMap::new();
    for (address, declaration) in declarations(root) {
        for (node, content) in packaged_values(&declaration) {
            let Kind::String(text) = &node.kind else { continue };
            if !text.value.is_empty() && !["://", "${", "{{"].iter().any(|sign| text.value.contains(sign)) {
                found.insert((address.clone(), LocalPath { text: text.value.clone(), content }), node.span);
            }
        }
        if !has_shared_code && is_function_without_code(declaration.body) {
            found.insert(
                (address, LocalPath { text: ".".into(), content: Content::Artefact }),
                declaration.header,
            );
        }
    }
    found
}

fn packaged_values<'a>(declaration: &Declaration<'a>) -> Vec<(&'a Node, Content)> {
    let includes = declaration.calls().into_iter().filter(|call| call.name == INCLUDE);
    let mut values: Vec<_> = includes.flat_map(|call| follow(call.node, "Parameters/Location")).collect();
    if declaration.section == "Globals" {
        values.extend(
            ["*/CodeUri", "*/DefinitionUri"].into_iter().flat_map(|way| follow(declaration.body, way)),
        );
    }
    let mut values: Vec<_> = values.into_iter().map(|node| (node, Content::Artefact)).collect();
    // A loop holds its resources further down.
    for object in declaration.objects() {
        let Some(type_name) = member(object, "Type").and_then(scalar) else { continue };
        for (_, way, content) in PACKAGED.iter().filter(|(packaged, ..)| type_name == *packaged) {
            values.extend(follow(object, way).into_iter().map(|node| (node, *content)));
        }
    }
    values
}

/// Packaging gives such a function the whole folder of its template.
fn is_function_without_code(resource: &Node) -> bool {
    let ways = ["CodeUri", "InlineCode", "ImageUri", "PackageType"];
    member(resource, "Type").and_then(scalar).is_some_and(|type_name| type_name == FUNCTION)
        && member(resource, "Properties").is_some_and(|it| ways.iter().all(|way| member(it, way).is_none()))
}

fn follow<'a>(node: &'a Node, way: &str) -> Vec<&'a Node> {
    way.split('/').fold(vec![node], |nodes, step| {
        let next = nodes.into_iter().flat_map(members).filter(|(key, _)| step == "*" || key.value == step);
        next.map(|(_, value)| value).collect()
    })
}

struct Walk<'a> {
    sides: [&'a dyn Files; 2],
    entries: usize,
}

impl Walk<'_> {
    /// The first file that differs, at `start` or anywhere that it leads to. `span` is where `start` is written.
    fn first_difference(
        &mut self,
        start: &LocalPath,
        span: Span,
        context: &mut Context<'_>,
    ) -> Option<EcoString> {
        let first = join_path("", &start.text);
        let (mut pending, mut seen) = (vec![(first.clone(), start.content)], BTreeSet::new());
        while let Some((path, content)) = pending.pop() {
            if !seen.insert((path.clone(), content)) {
                continue;
            }
            self.entries += 1;
            if self.entries > MAX_ENTRIES {
                let detail = eco_format!(
                    "Only {MAX_ENTRIES} local files are compared, so an edit under {} may be missed.",
                    start.text
                );
                context.report_certain(Diagnostic::warning("Too many files to compare", detail).at(span));
                return None;
            }
            match self.sides.map(|side| side.read(&path)) {
                [None, None] => {
                    let listed = self.sides.map(|side| side.list(&path));
                    if content != Content::Inside && listed.iter().all(Option::is_none) {
                        let kind = AssumptionKind::Stack(StackAssumption::LocalFile);
                        context.note(eco_format!("file:{path}"), kind, Some(span));
                    }
                    let names = listed
                        .iter()
                        .flatten()
                        .flatten()
                        .rev()
                        .filter(|name| name.trim_end_matches('/') != ".git");
                    pending.extend(names.map(|name| (join_path(&path, name), Content::Inside)));
                }
                [Some(old), Some(new)] if content != Content::Template && old == new => {}
                [Some(old), Some(new)]
                    if content == Content::Template
                        && is_same_document(&decode_text(&old), &decode_text(&new)) =>
                {
                    let folder = join_path(&path, "..");
                    let below =
                        parse_quietly(&decode_text(&new)).map(|root| local_paths(&root)).unwrap_or_default();
                    pending
                        .extend(below.into_keys().map(|(_, it)| (join_path(&folder, &it.text), it.content)));
                }
                _ => return Some(if path == first { start.text.clone() } else { path.into() }),
            }
        }
        None
    }
}
