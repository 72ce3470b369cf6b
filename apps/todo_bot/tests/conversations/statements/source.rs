//! Recovers the SQL of `sqlx` calls from Rust source.
//!
//! It reads literals, `concat!`, a `match` of those, constants and variables that hold them, the
//! crate's macros that have one rule with plain arguments, and the templates of `.sql(…)`.

use std::collections::HashMap;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// What stands for each placeholder in the argument of `.sql(…)`.
const PLACEHOLDERS: [(&str, &[&str]); 3] = [
    ("{queue}", &["jobs", "notion_sync_queue"]),
    ("{links}", &["preferences_sync", "items_sync"]),
    ("{notify}", &["pg_notify('channel', kind)"]),
];

#[derive(Clone)]
enum Token {
    /// A name, a keyword or one mark.
    Word(String),
    Text(String),
    Group(Delimiter, Vec<Token>),
}

use Token::{Group, Text, Word};

impl Token {
    fn is(&self, word: &str) -> bool {
        matches!(self, Word(own) if own == word)
    }
}

struct Macro {
    parameters: Vec<String>,
    body: Vec<Token>,
}

pub(super) struct Source {
    name: String,
    tokens: Vec<Token>,
    macros: HashMap<String, Macro>,
}

pub(super) struct Call {
    /// The file and the function.
    pub(super) place: String,
    /// All that it may run; `None` if the source doesn't tell.
    pub(super) statements: Option<Vec<String>>,
}

type Variables = HashMap<String, Option<Vec<String>>>;

impl Source {
    pub(super) fn new(name: String, code: &str) -> Self {
        let mut macros = HashMap::new();
        let tokens = take_definitions(&lex(code.parse().unwrap()), &mut macros);
        Self { name, tokens, macros }
    }

    /// `package` has the files whose macros this one may use.
    pub(super) fn calls(&self, package: &[Self]) -> Vec<Call> {
        let find =
            |name: &str| [self].into_iter().chain(package).find_map(|file| file.macros.get(name));
        let mut calls = Vec::new();
        self.scan(&expand(&self.tokens, &find), &self.name, Variables::new(), &mut calls);
        calls
    }

    fn scan(&self, tokens: &[Token], place: &str, mut variables: Variables, calls: &mut Vec<Call>) {
        let mut place = place.to_owned();
        for at in 0..tokens.len() {
            match &tokens[at..] {
                [keyword, Word(name), ..] if keyword.is("fn") => {
                    place = format!("{}: {name}", self.name)
                }
                [keyword, Word(name), rest @ ..] if keyword.is("let") || keyword.is("const") => {
                    let statement = rest.split(|token| token.is(";")).next().unwrap();
                    let value =
                        statement.splitn(2, |token| token.is("=")).nth(1).unwrap_or_default();
                    // The value may use the variable that this one shadows, so a call in it is left to the scan.
                    if !value.iter().any(|token| token.is("sqlx")) {
                        variables.insert(name.clone(), evaluate(value, &variables));
                    }
                }
                [library, _, _, path @ ..] if library.is("sqlx") && tokens[at + 1].is(":") => {
                    let paths = match path {
                        [Group(Delimiter::Brace, imports), ..] => arguments(imports),
                        _ => vec![path],
                    };
                    for path in paths.into_iter().filter(|path| takes_sql(path)) {
                        let sql = first_argument(path).and_then(|sql| evaluate(sql, &variables));
                        calls.push(Call { place: place.clone(), statements: sql });
                    }
                }
                [Group(_, inner), ..] => self.scan(inner, &place, variables.clone(), calls),
                _ => {}
            }
        }
    }
}

fn lex(stream: TokenStream) -> Vec<Token> {
    let token = |tree| match tree {
        TokenTree::Group(group) => Group(group.delimiter(), lex(group.stream())),
        TokenTree::Literal(literal) => match syn::Lit::new(literal.clone()) {
            syn::Lit::Str(text) => Text(text.value()),
            _ => Word(literal.to_string()),
        },
        other => Word(other.to_string()),
    };
    stream.into_iter().map(token).collect()
}

/// Moves the simple macros to `macros`, and drops the modules that are only for tests.
fn take_definitions(mut tokens: &[Token], macros: &mut HashMap<String, Macro>) -> Vec<Token> {
    let mut kept = Vec::new();
    loop {
        tokens = match tokens {
            [] => return kept,
            [keyword, name, Group(..), rest @ ..] if keyword.is("mod") && name.is("tests") => rest,
            [keyword, _, Word(name), Group(_, rules), rest @ ..]
                if keyword.is("macro_rules")
                    && let Some(simple) = simple_macro(rules) =>
            {
                macros.insert(name.clone(), simple);
                rest
            }
            [Group(delimiter, inner), rest @ ..] => {
                kept.push(Group(*delimiter, take_definitions(inner, macros)));
                rest
            }
            [token, rest @ ..] => {
                kept.push(token.clone());
                rest
            }
        };
    }
}

fn simple_macro(rules: &[Token]) -> Option<Macro> {
    let ([Group(_, pattern), _, _, Group(_, body)] | [Group(_, pattern), _, _, Group(_, body), _]) =
        rules
    else {
        return None;
    };
    let parameter = |tokens: &[Token]| match tokens {
        [dollar, Word(name), _, _] if dollar.is("$") => Some(name.clone()),
        _ => None,
    };
    let parameters = arguments(pattern).into_iter().map(parameter).collect::<Option<_>>()?;
    Some(Macro { parameters, body: body.clone() })
}

fn expand<'a>(mut tokens: &[Token], find: &impl Fn(&str) -> Option<&'a Macro>) -> Vec<Token> {
    let mut expanded = Vec::new();
    loop {
        tokens = match tokens {
            [] => return expanded,
            [Word(name), bang, Group(_, given), rest @ ..]
                if bang.is("!")
                    && let Some(Macro { parameters, body }) = find(name) =>
            {
                let values = parameters.iter().zip(arguments(given)).collect();
                expanded.extend(expand(&substitute(body, &values), find));
                rest
            }
            [Group(delimiter, inner), rest @ ..] => {
                expanded.push(Group(*delimiter, expand(inner, find)));
                rest
            }
            [token, rest @ ..] => {
                expanded.push(token.clone());
                rest
            }
        };
    }
}

fn substitute(body: &[Token], values: &HashMap<&String, &[Token]>) -> Vec<Token> {
    let mut result: Vec<Token> = Vec::new();
    for token in body {
        match token {
            Word(name)
                if values.contains_key(name) && result.pop_if(|last| last.is("$")).is_some() =>
            {
                result.extend_from_slice(values[name]);
            }
            Group(delimiter, inner) => result.push(Group(*delimiter, substitute(inner, values))),
            _ => result.push(token.clone()),
        }
    }
    result
}

fn arguments(tokens: &[Token]) -> Vec<&[Token]> {
    tokens.split(|token| token.is(",")).filter(|argument| !argument.is_empty()).collect()
}

/// Whether what follows `sqlx::` is a way to run SQL. `query::` alone is a module of types.
fn takes_sql(path: &[Token]) -> bool {
    match path {
        [module, colon, _, next, ..] if module.is("query") && colon.is(":") => next.is("<"),
        [Word(name), ..] => {
            name.starts_with("query") || name == "raw_sql" || name == "QueryBuilder"
        }
        _ => false,
    }
}

/// `None` if the function is not called here.
fn first_argument(path: &[Token]) -> Option<&[Token]> {
    let mut depth = 0;
    for token in &path[1..] {
        match token {
            Group(Delimiter::Parenthesis, given) if depth == 0 => {
                return arguments(given).first().copied();
            }
            _ if token.is("<") => depth += 1,
            _ if token.is(">") => depth -= 1,
            _ if depth == 0 && !token.is(":") => break,
            _ => {}
        }
    }
    None
}

/// Each string that the expression may be.
fn evaluate(expression: &[Token], variables: &Variables) -> Option<Vec<String>> {
    match expression {
        [Text(text)] => Some(vec![text.clone()]),
        [Word(name)] => variables.get(name)?.clone(),
        [Group(Delimiter::Brace, inner)] => evaluate(inner, variables),
        [name, _, Group(_, parts)] if name.is("concat") => {
            let part = |part| evaluate(part, variables)?.pop();
            Some(vec![arguments(parts).into_iter().map(part).collect::<Option<_>>()?])
        }
        [keyword, .., Group(_, arms)] if keyword.is("match") => {
            let arrows = (2..arms.len()).filter(|at| arms[at - 2].is("=") && arms[at - 1].is(">"));
            let values = arrows.map(|at| match &arms[at] {
                Group(Delimiter::Brace, block) => evaluate(block, variables),
                _ => evaluate(arguments(&arms[at..])[0], variables),
            });
            Some(values.collect::<Option<Vec<_>>>()?.concat())
        }
        [.., dot, method, Group(_, template)] if dot.is(".") && method.is("sql") => {
            let mut all = evaluate(arguments(template).first()?, variables)?;
            for (placeholder, values) in PLACEHOLDERS {
                let filled =
                    |sql: String| values.iter().map(move |value| sql.replace(placeholder, value));
                all = all.into_iter().flat_map(filled).collect();
                all.dedup();
            }
            Some(all)
        }
        _ => None,
    }
}
