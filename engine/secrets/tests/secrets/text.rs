use planscope_secrets::{HIDDEN, masked_text};

/// Checks that exactly the text between ‹ and › is hidden.
#[track_caller]
fn check(cases: &[&str]) {
    let wrong: Vec<String> = (cases.iter())
        .filter_map(|marked| {
            let parts = marked.split(['‹', '›']).enumerate();
            let hidden = |part: &str| HIDDEN.to_owned() + &"\n".repeat(part.matches('\n').count());
            let expected: String =
                parts.map(|(at, part)| if at % 2 == 0 { part.to_owned() } else { hidden(part) }).collect();
            let masked = masked_text(&marked.replace(['‹', '›'], "")).into_owned();
            (masked != expected).then(|| format!("{marked}\n  gave\n{masked}"))
        })
        .collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

#[test]
fn a_script_loses_the_whole_of_each_password() {
    check(&[
        "export ADMIN_PASSWORD=‹one.two,three›\necho done",
        "DB_PASS='‹a \"b›' TOKEN=\"‹c\\\"d›\"; run",
        "docker run -e \"API_TOKEN=‹abc›\" -e MODE=fast app",
        "mysql -u root -p‹s3same› shop </a.sql && mkdir -p /srv/a",
        "mysqldump \\\n  -p'‹two words›' shop\nssh -p22 host",
        "app --password ‹s3same› --token=‹abc› --password-file /run/x --verbose",
        "sshpass -p ‹s3same› ssh host\nredis-cli -h x -a ‹other›",
        "curl -u admin:‹s3same› -H 'Authorization: Basic ‹YWRtaW46eA==›' https://x",
        "echo 'root:‹s3same›' | chpasswd\necho ‹other› | docker login -u me --password-stdin",
        "psql -c \"CREATE USER a WITH PASSWORD '‹s3same›';\"",
        "CREATE USER a IDENTIFIED BY '‹s3same›';",
        "aws ssm put-parameter --name /db/password --value ‹s3same›\naws ssm put-parameter --name /db/host --value db",
        "helm install a --set auth.password=‹s3same›",
        "ENV DB_PASSWORD ‹s3same›\n$env:API_KEY = \"‹other›\"",
        "DB_PASSWORD=$(cat /run/pw) TOKEN=$TOKEN KEY=${key} PASSWORD=${ var.a }\ncd $PWD",
        "PASSWORD=‹Xk29dLq0›${suffix}",
        "DB_PASSWORD=${DB_PASSWORD:-‹s3same›} PASSWORD=‹one\\ two› run",
        "mysqladmin -u root password ‹s3same›\naws configure set aws_secret_access_key ‹other›",
        "keytool -storepass ‹s3same› -list",
    ]);
}

#[test]
fn a_document_loses_its_pairs_and_its_maps_of_passwords() {
    check(&[
        r#"[{"name":"api","environment":[{"value":"‹one›","name":"DB_PASSWORD"},{"name":"MODE","value":"fast"}]}]"#,
        r#"{"a":"{\"password\":\"‹one›\",\"user\":\"me\"}"}"#,
        r#"{"secrets":[{"name":"DB_PASSWORD","valueFrom":"db"}],"passwords":{"reader":"‹one›","writer":"‹two›"}}"#,
        r#"{"command":["redis-server","--password","‹one›","--port","1"]}"#,
        "env:\n- name: DB_PASSWORD\n  value: ‹one two› # note\n- name: MODE\n  value: fast\n",
        "env:\r\n  - name: API_TOKEN\r\n    value: \"‹one›\"\r\n  - value: fast\r\n    name: MODE\r\n",
        "auth:\n  adminKey: ‹one›\n  passwords:\n    reader: ‹two›\n  existingSecret: db\nreplicas: 2\n",
        "passwords:\n  - ‹one›\n  - \"‹two›\"\nusers:\n  - me\n",
        "password: |\n  ‹one\n  two›\nport: 1\n",
        "db: {user: me, password: ‹one›}\n",
        "data:\n  dsn: ‹b25l›\nkind: Secret\nmetadata:\n  name: a\n---\nkind: ConfigMap\ndata:\n  mode: fast\n",
        "valueFrom:\n  secretKeyRef:\n    name: db\n    key: password\nsecret:\n  secretName: db\n",
        "[db]\nuser = me\npassword = ‹one two›\n",
        "password:\n  ‹one›\ntoken: &a ‹two›\ntokens: [‹three›, ‹four›]\nsecret: '‹it''s›'\nports: [http, https]\n",
        "args:\n  - --password\n  - ‹one›\n  - --mode\n  - fast\n",
        r#"{"auths":{"r":{"auth":"‹bWU6czNzYW1l›"}},"a":{"type":"secret_text","text":"‹one›"},"b":{"masked":true,"value":"‹two›"}}"#,
        "Parameters:\n  Seed:\n    Default: ‹one›\n    NoEcho: true\n  Size:\n    Default: small\n",
        "<user>me</user><password>‹one›</password>",
        "define('DB_PASSWORD', '‹one›');",
        "Server=db;Password=‹a;1›;User Id=me",
    ]);
}

#[test]
fn a_printed_plan_loses_both_values() {
    check(&[
        "aws_x.token: Refreshing state... [id=1]\n ~ api_key = \"‹old›\" \u{1b}[33m->\u{1b}[0m \"‹new›\"\n + token = (sensitive value)\n",
        "~ resource \"a\" \"password\" {\n ~ environment = [\n  ~ {\n    name  = \"DB_PASSWORD\"\n  ~ value = \"‹old›\" -> \"‹new›\"\n  },\n  - {\n  - name = \"API_TOKEN\"\n  - value = \"‹gone›\"\n },\n ]\n size = \"large\"\n}\n",
        "+ passwords = {\n  + \"reader\" = \"‹one›\"\n  }\n+ size = \"large\"\n",
        "+ private_key = <<-EOT\n    ‹one\n    two›\n  EOT\n+ size = \"large\"\n",
    ]);
}

#[test]
fn some_secrets_show_by_their_shape() {
    let slack = ["https://hooks", "slack.com/services/‹T000/B000/abc›"].join(".");
    check(&[
        &slack,
        "https://discord.com/api/webhooks/‹1234/aB3dE5fG7hI9›",
        "https://example.com/webhooks/github https://example.com/a?page=2",
        "postgres://me:‹s3same›@db/x git::ssh://git@host/a https://‹a1b2c3d4e5f6›@host/1",
        "postgres://me:‹one/two›@db/x https://host:8080/a@b app:‹s3same›@tcp(db:3306)/x",
        "https://a.blob.core.windows.net/b?sv=1&sig=‹aB3dE5fG7hI9›&sp=r",
        "‹AKIAIOSFODNN7EXAMPLE› AmazonEC2ContainerRegistryPowerUserRole2 a Bearer token",
        "‹-----BEGIN PRIVATE KEY-----\nMIIB\n-----END PRIVATE KEY-----›\n",
        // The Base64 of `export DB_PASSWORD=one` and of `export MODE=fast and more`.
        "‹ZXhwb3J0IERCX1BBU1NXT1JEPW9uZQ==› ZXhwb3J0IE1PREU9ZmFzdCBhbmQgbW9yZQ==",
    ]);
}

#[test]
fn prose_and_names_stay() {
    check(&[
        "Password: the one for the database",
        "Rotate the password: it's old, and the token isn't new",
        r#"[{"name":"MODE","type":"PLAINTEXT","value":"fast"}] {"secrets":"reader"}"#,
        "arn:aws:secretsmanager:eu-west-1:1:secret:name",
        "password = var.password\ntoken = random_password.a.result\nsecret = file(\"a\")\n",
    ]);
}

#[test]
fn a_text_cut_anywhere_is_still_read() {
    let text = "é password = \"ö\\\"\\u00e\" -> \"ü\" x://a:é@b {\"token\": [\"é\"]} ${é -----BEGIN PRIVATE KEY-----é-----END x-----\\é\n- token: |\n é\nmysql -pé <pwd>é \u{1b}[é pwd=<<é";
    for (at, _) in text.char_indices() {
        for part in [&text[..at], &text[at..]] {
            assert_eq!(masked_text(part).matches('\n').count(), part.matches('\n').count());
            for path in ["a.tf", "a.tfvars", "a.yaml", "template.yaml", "a.txt"] {
                let result = crate::support::redact(&[(path, part)]);
                assert!(result.texts[0] == part || result.secrets.len() + result.unparsed.len() > 0);
            }
        }
    }
}
