//! Edits to the local files that a template names.
//!
//! `aws cloudformation package` and SAM upload each under a hash of its content and write that into the
//! template. So a resource changes with its files, though its template stays the same.

use std::collections::{BTreeMap, BTreeSet};

use ecow::{EcoString, eco_format};
use planscope_plan::{Address, BlindSpot, StackAssumption, StackBlindSpot};
use planscope_syntax::json::{Kind, Node};
use planscope_syntax::{Diagnostic, Files, Span, decode_text, join_path};
use planscope_value::Value;

use super::declarations::{RawDeclaration, declarations};
use super::spot;
use crate::context::Context;
use crate::decode::transforms::INCLUDE;
use crate::stack::ResolvedStack;
use crate::tree::{is_same_document, parse_quietly, scalar};

/// The number of files and folders that one run may look at. Symbolic links can make a tree endless.
const MAX_ENTRIES: usize = 200_000;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum PathKind {
    /// A nested template. Packaging also follows the paths that it names.
    Template,
    /// A file or a folder that is uploaded as it is.
    Artefact,
    /// A file or a folder inside an artefact.
    Inside,
}

/// For each type, the keys that lead from a resource to a path that may be local. `*` is every member of an object.
const PACKAGED: &[(&str, &str)] = &[
    ("AWS::ApiGateway::RestApi", "Properties/BodyS3Location"),
    ("AWS::ApiGatewayV2::Api", "Properties/BodyS3Location"),
    ("AWS::AppSync::FunctionConfiguration", "Properties/CodeS3Location"),
    ("AWS::AppSync::FunctionConfiguration", "Properties/RequestMappingTemplateS3Location"),
    ("AWS::AppSync::FunctionConfiguration", "Properties/ResponseMappingTemplateS3Location"),
    ("AWS::AppSync::GraphQLSchema", "Properties/DefinitionS3Location"),
    ("AWS::AppSync::Resolver", "Properties/CodeS3Location"),
    ("AWS::AppSync::Resolver", "Properties/RequestMappingTemplateS3Location"),
    ("AWS::AppSync::Resolver", "Properties/ResponseMappingTemplateS3Location"),
    ("AWS::CloudFormation::ModuleVersion", "Properties/ModulePackage"),
    ("AWS::CloudFormation::ResourceVersion", "Properties/SchemaHandlerPackage"),
    ("AWS::CloudFormation::Stack", "Properties/TemplateURL"),
    ("AWS::CloudFormation::StackSet", "Properties/TemplateURL"),
    ("AWS::CodeCommit::Repository", "Properties/Code/S3"),
    ("AWS::ElasticBeanstalk::ApplicationVersion", "Properties/SourceBundle"),
    ("AWS::Glue::Job", "Properties/Command/ScriptLocation"),
    ("AWS::Lambda::Function", "Metadata/DockerContext"),
    ("AWS::Lambda::Function", "Properties/Code"),
    ("AWS::Lambda::LayerVersion", "Properties/Content"),
    ("AWS::Serverless::Api", "Properties/DefinitionUri"),
    ("AWS::Serverless::Application", "Properties/Location"),
    (FUNCTION, "Metadata/DockerContext"),
    (FUNCTION, "Properties/CodeUri"),
    ("AWS::Serverless::GraphQLApi", "Properties/Functions/*/CodeUri"),
    ("AWS::Serverless::GraphQLApi", "Properties/Resolvers/*/*/CodeUri"),
    ("AWS::Serverless::GraphQLApi", "Properties/SchemaUri"),
    ("AWS::Serverless::HttpApi", "Properties/DefinitionUri"),
    ("AWS::Serverless::LayerVersion", "Properties/ContentUri"),
    ("AWS::Serverless::StateMachine", "Properties/DefinitionUri"),
    ("AWS::StepFunctions::StateMachine", "Properties/DefinitionS3Location"),
];
/// The types in `PACKAGED` whose path leads to a nested template. All the others lead to an artefact.
const NESTING: [&str; 3] =
    ["AWS::CloudFormation::Stack", "AWS::CloudFormation::StackSet", "AWS::Serverless::Application"];
const FUNCTION: &str = "AWS::Serverless::Function";

/// A local path as it is written in a template.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct LocalPath {
    text: EcoString,
    content: PathKind,
}

/// Compares the files under each path that both templates name. An edit to the path itself is in the change set.
pub(super) fn edited(
    [before, after]: [&ResolvedStack; 2],
    files: Option<[&dyn Files; 2]>,
    context: &mut Context<'_>,
) -> Vec<BlindSpot> {
    let named_before = local_paths(&before.parsed.written);
    let mut walk = files.map(|sides| FileComparison { sides, entries: 0 });
    let mut differences = BTreeMap::new();
    let mut spots = Vec::new();
    for (key, span) in local_paths(&after.parsed.written) {
        let (address, path) = &key;
        let is_off = after.template.resources.contains_key(address)
            && after.resource(address).is_none()
            && !after.is_undecided(address);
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
            spot(Address::label(address.clone()), kind, Some(span), [&Value::NULL; 2])
        }));
    }
    spots
}

/// The span of each local path, keyed by the address of its declaration and the path.
fn local_paths(root: &Node) -> BTreeMap<(EcoString, LocalPath), Span> {
    let has_shared_code = root.get("Globals").is_some_and(|it| !follow(it, "Function/CodeUri").is_empty());
    let mut found = BTreeMap::new();
    for (address, declaration) in declarations(root) {
        for (node, content) in packaged_values(&declaration) {
            let Kind::String(text) = &node.kind else { continue };
            if !text.value.is_empty() && !["://", "${", "{{"].iter().any(|sign| text.value.contains(sign)) {
                found.insert((address.clone(), LocalPath { text: text.value.clone(), content }), node.span);
            }
        }
        if !has_shared_code && is_function_without_code(declaration.body) {
            let folder = LocalPath { text: ".".into(), content: PathKind::Artefact };
            found.insert((address, folder), declaration.header);
        }
    }
    found
}

fn packaged_values<'a>(declaration: &RawDeclaration<'a>) -> Vec<(&'a Node, PathKind)> {
    let includes = declaration.calls().into_iter().filter(|call| call.name == INCLUDE);
    let mut values: Vec<_> = includes.flat_map(|call| follow(call.node, "Parameters/Location")).collect();
    if declaration.section == "Globals" {
        values.extend(
            ["*/CodeUri", "*/DefinitionUri"].into_iter().flat_map(|keys| follow(declaration.body, keys)),
        );
    }
    let mut values: Vec<_> = values.into_iter().map(|node| (node, PathKind::Artefact)).collect();
    // Resources inside an `Fn::ForEach` are nested, so every object is searched.
    for object in declaration.objects() {
        let Some(type_name) = object.get("Type").and_then(scalar) else { continue };
        for (packaged, keys) in PACKAGED.iter().filter(|(packaged, _)| type_name == *packaged) {
            let content = if NESTING.contains(packaged) { PathKind::Template } else { PathKind::Artefact };
            values.extend(follow(object, keys).into_iter().map(|node| (node, content)));
        }
    }
    values
}

/// Whether this is a SAM function that names no code. Packaging gives it the template's whole folder.
fn is_function_without_code(resource: &Node) -> bool {
    let code_keys = ["CodeUri", "InlineCode", "ImageUri", "PackageType"];
    resource.get("Type").and_then(scalar).is_some_and(|type_name| type_name == FUNCTION)
        && resource.get("Properties").is_some_and(|it| code_keys.iter().all(|keys| it.get(keys).is_none()))
}

fn follow<'a>(node: &'a Node, keys: &str) -> Vec<&'a Node> {
    keys.split('/').fold(vec![node], |nodes, step| {
        let next =
            nodes.into_iter().flat_map(Node::members).filter(|(key, _)| step == "*" || key.value == step);
        next.map(|(_, value)| value).collect()
    })
}

struct FileComparison<'a> {
    sides: [&'a dyn Files; 2],
    entries: usize,
}

impl FileComparison<'_> {
    /// The first file that differs at or below `start`, following nested templates. `span` is where `start` is
    /// written.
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
                    if content != PathKind::Inside && listed.iter().all(Option::is_none) {
                        context.note(eco_format!("file:{path}"), StackAssumption::LocalFile, span);
                    }
                    let names = listed.iter().flatten().flatten().rev();
                    let names = names.filter(|name| name.trim_end_matches('/') != ".git");
                    pending.extend(names.map(|name| (join_path(&path, name), PathKind::Inside)));
                }
                [Some(old), Some(new)] if content != PathKind::Template && old == new => {}
                [Some(old), Some(new)]
                    if content == PathKind::Template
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
