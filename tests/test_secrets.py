"""Masking and withholding. The cases are model-labelled, and token-shaped values are built at run time."""

import random
import string
from base64 import b64encode

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chatroom.masking import MASK, is_secret, mask


def noise(length, alphabet=string.ascii_letters + string.digits):
    return "".join(random.Random(length).choices(alphabet, k=length))


WORD = "marmalade"
MIXED = "Tr0ub4dor!x"
PHRASE = "plum orchard under snow"
TOKEN = noise(32)
HEX = noise(40, "0123456789abcdef")
ENCODED = b64encode(b"deploy:marmalade").decode()
BEGIN = "-----BEGIN RSA " + "PRIVATE KEY-----"
END = "-----END RSA " + "PRIVATE KEY-----"
KEY_LINES = [noise(64), noise(65)[:64], noise(18) + "=="]

# A file's name, its text with § where the secret goes, and the secret.
SECRETS = [
    ("", "id = §", "AKIA" + "A1" * 8),
    ("", "§", "ghp_" + "a1" * 18),
    ("", "Rotate §?", "sk-ant-" + "api03-" + noise(80)),
    ("", "use § here", "sk_" + "live_" + noise(24)),
    ("", "use § here", "xoxb-" + "1234567890-" + noise(24)),
    ("", "use § here", "glpat-" + noise(20)),
    ("", "use § here", "AIza" + noise(35)),
    ("", "use § here", "hvs." + noise(40)),
    ("", "use § here", ".".join(["eyJ" + noise(20), "eyJ" + noise(40), noise(43)])),
    ("", "postgres://app:§@db/x", "hunter2"),
    ("", "redis://:§@cache:6379/0", WORD),
    ("", "amqp://app:§@mq/", "p@ss-w0rd"),
    ("", "git clone https://§@git.example.com/a.git", HEX),
    ("", "https://hooks.slack.com/" + "services/§", "T01/B02/" + noise(24)),
    ("", "https://api.example.com/v1?api_key=§&page=2", TOKEN),
    ("", "jdbc:mysql://db/app?user=app&password=§&ssl=true", WORD),
    ("", "Server=db;Pwd=§;", "hunter"),
    ("", "AccountName=app;AccountKey=§;EndpointSuffix=core", noise(86) + "=="),
    ("", "Authorization: Bearer §", "abc123" * 5),
    ("", "Authorization: Basic §", ENCODED),
    ("", "The staging password is §, should we rotate it?", "hunter2"),
    ("", 'DB_PASSWORD="§"', "tr0ub4dor"),
    ("", "DB_PASS=§", "Xy$kLm.pQw"),
    ("", "BOT_TOKEN=§", "abc123abc123.xyz.uvwxyz"),
    ("", "aws_secret_access_key = §", "wJal/K7MDENG+bPxRfiCY"),
    ("", "machine example.com login app password §", WORD),
    ("", f"{BEGIN}\n§\n{END}", "\n".join(KEY_LINES)),
    ("compose.yml", "POSTGRES_PASSWORD: §", "hunter"),
    ("compose.yml", "environment:\n  - MYSQL_ROOT_PASSWORD=§", WORD),
    ("compose.yml", "DB_PASSWORD: ${DB_PASSWORD:-§}", WORD),
    ("compose.yml", "command: redis-server --requirepass §", WORD),
    ("values.yaml", "auth:\n  adminPassword: § # rotate", WORD),
    ("values.yaml", "passphrase: §", PHRASE),
    ("values.yaml", "password: >-\n  §\nuser: app", WORD),
    ("pod.yaml", "- name: DB_PASSWORD\n  value: §", "hunter"),
    ("db.yaml", "kind: Secret\nmetadata:\n  name: db\ndata:\n  login: §\n---\ndata:\n  mode: fast", ENCODED),
    ("db.yaml", "stringData:\n  app.conf: |\n    §\nkind: Secret", PHRASE),
    ("db.json", '{"kind": "Secret", "data": {"login": "§"}}', ENCODED),
    ("ci.yml", "env:\n  CODECOV_TOKEN: §", "3f2a9c1e-77b0-4d5e-9a41-0c6de8b1f2a3"),
    ("application.properties", "spring.datasource.password=§", WORD),
    ("application.properties", "spring.mail.password=${MAIL_PASSWORD:§}", WORD),
    ("app.ini", "[db]\npassword = §", WORD),
    ("app.toml", 'password = "§"', PHRASE),
    ("redis.conf", "requirepass §", WORD),
    (".env.example", "JWT_SECRET=§", WORD),
    ("Dockerfile", "ENV X_PASSWORD §", WORD),
    ("Dockerfile", "ARG NPM_TOKEN=§", TOKEN),
    ("run.sh", "export PGPASSWORD=§ && psql", WORD),
    ("run.sh", "curl -s \\\n  -u admin:§ https://example.com", WORD),
    ("run.sh", 'curl -H "X-Api-Key: §" https://example.com', TOKEN),
    ("run.sh", "mysql -u root -p§ app", WORD),
    ("run.sh", "tool --password=§ --verbose", WORD),
    ("run.sh", "docker login -u app -p § registry", MIXED),
    ("run.sh", "sshpass -p '§' ssh host", PHRASE),
    ("run.sh", "keytool -list -storepass §", WORD),
    ("wp-config.php", "define('DB_PASSWORD', '§');", WORD),
    ("db.php", "'password' => env('DB_PASSWORD', '§'),", WORD),
    ("main.tf", 'variable "db_password" {\n  type = string\n  default = "§"\n}', WORD),
    ("main.tf", 'variable "login" {\n  default = "§"\n  sensitive = true\n}', WORD),
    ("a.json", '"password": "§"', "correcthorse"),
    ("a.json", '{"apiKey": "§"}', "9f8e7d6c5b4a"),
    ("a.json", '{"password": "§"}', 'ab\\"cd\\"ef'),
    ("a.json", '{"name": "DB_PASSWORD", "value": "§"}', WORD),
    ("a.json", '{"private_key": "' + BEGIN + "\\n§\\n" + END + '\\n"}', "\\n".join(KEY_LINES)),
    ("a.ipynb", '"api_key = \\"§\\"\\n",', TOKEN),
    ("a.ipynb", '"%env DB_PASSWORD=§\\n",', WORD),
    ("pom.xml", "<password>§</password>", "hunter"),
    ("web.config", '<add key="SmtpPassword" value="§" />', WORD),
    ("a.py", 'API_KEY: str = "§"', "a1b2c3d4e5f6"),
    ("a.py", 'os.environ["API_KEY"] = "§"', "a1b2c3d4e5f6"),
    ("a.py", 'SECRET_KEY = os.getenv("SECRET_KEY", "§")', "dev-secret-key"),
    ("a.py", 'requests.get(url, auth=("app", "§"))', WORD),
    ("a.py", 'connect("host=db password=§ dbname=app")', MIXED),
    ("a.js", "const secret = process.env.JWT_SECRET || '§';", WORD),
    ("a.rb", ":password => '§',", WORD),
    ("a.go", 'var jwtSecret = []byte("§")', WORD),
    ("a.go", 'sql.Open("mysql", "app:§@tcp(db:3306)/app")', WORD),
    ("A.java", 'source.setPassword("§");', WORD),
    ("A.java", 'DriverManager.getConnection(url, "app", "§");', WORD),
    ("A.cs", 'public string Password { get; set; } = "§";', WORD),
    ("a.rs", 'const API_TOKEN: &str = "§";', TOKEN),
    ("a.c", '#define WIFI_PASSWORD "§"', PHRASE),
    ("build.gradle", "storePassword '§'", WORD),
    ("init.sql", "CREATE USER app WITH PASSWORD '§';", WORD),
    ("init.sql", "CREATE USER 'app'@'%' IDENTIFIED BY '§';", WORD),
    ("a.yml", 'password: "§"', "Correct Horse Battery Staple"),
    ("a.yml", "password: '§'", "it''s mine"),
    ("a.yml", "client-key-data: §", noise(900)),
    ("a.py", "SECRET_KEY = '§'", "a8(x^k$2!m=+q)z#w%e*r7{t}"),
    ("a.py", 'SECRET_KEY = (\n    "§"\n)', TOKEN),
    ("a.py", 'parser.add_argument("--password", default="§")', WORD),
    ("A.cs", '"Data Source=db;User ID=sa;Password=§;"', "two words"),
    ("a.rb", 'ENV.fetch("DB_PASSWORD") { "§" }', WORD),
    ("a.php", 'new PDO($dsn, "root", "§");', WORD),
    ("run.sh", "echo 'root:§' | chpasswd", WORD),
    ("run.sh", "htpasswd -b users admin §", WORD),
    ("a.xml", "<password><![CDATA[§]]></password>", WORD),
    ("a.md", "**Password:** §", MIXED),
    ("a.log", "Cookie: theme=dark; session=§", TOKEN),
    ("inventory", "web1 ansible_user=app ansible_ssh_pass=§", WORD),
    ("A.java", '@Value("${jwt.secret:§}")', WORD),
    ("run.sh", "ldapsearch -D cn=admin -w § -b dc=example", WORD),
    ("wpa.conf", 'psk="§"', WORD),
    ("", "We log in with password §; is that safe?", MIXED),
    ("wp-config.php", 'define("AUTH_KEY", "§");', "k|9 Z>q+7]Lw;v{2Rr~eP`x0"),
]

ORDINARY = [
    ("a.py", "token = base64_token(x)"),
    ("a.py", "max_token = 4096"),
    ("a.py", "DB_PASSWORD = settings.password"),
    ("a.py", f'if s.startswith("{BEGIN}"):\n' + "    go_on_with_the_rest_of_the_file\n" * 9),
    ("a.py", "password = os.environ['PW']"),
    ("a.py", "sort_key = 'name'"),
    ("a.py", "password = other_name"),
    ("a.py", 'PASSWORD_FIELD = "password"'),
    ("a.py", 'ACCESS_TOKEN = "access_token"'),
    ("a.py", 'API_KEY = "OPENAI_API_KEY"'),
    ("a.py", 'TOKEN_HEADER = "X-Auth-Token"'),
    ("a.py", 'password = getpass("Password: ") or input("Again: ")'),
    ("a.py", "def login(user: str, password: str, token: Token | None = None):"),
    ("a.py", "connect(user=user, password=password)"),
    ("a.py", "def set(self, phrase):\n    password = phrase"),
    ("a.py", 'fields = ("password", "email")'),
    ("a.py", 'url = f"postgres://{user}:{password}@{host}/db"'),
    ("a.py", 'eos_token = "<|endoftext|>"'),
    ("a.py", "    password: The password to log in with."),
    ("a.py", 'private_key = "/etc/ssl/private/site.key"'),
    ("a.ts", "password: string;"),
    ("a.ts", 'type={hidden ? "password" : "text"}'),
    ("a.ts", 'errors.password = "Must be 8 characters or more";'),
    ("a.ts", 'const query = "password=" + password + "&user=" + user;'),
    ("a.ts", "headers: { Authorization: `Bearer ${token}` }"),
    ("a.ts", 'fetch(url, { credentials: "same-origin" })'),
    ("a.go", 'Password string `json:"password"`'),
    ("a.go", "Password: cfg.Password,"),
    ("a.go", 'fmt.Sprintf("%s:%s@tcp(%s)/app", user, password, host)'),
    ("A.java", "this.password = password;"),
    ("a.sql", "UPDATE users SET password = $1 WHERE id = $2"),
    ("a.html", '<input type="password" name="password" placeholder="Password">'),
    ("a.html", '<label for="password">Password</label>'),
    ("package.json", '"jsonwebtoken": "^9.0.2",'),
    ("en.json", '"forgotPassword": "Trouble signing in?",'),
    ("run.sh", "DB_PASSWORD=${PASSWORD}"),
    ("run.sh", 'mysql -u root -p"$MYSQL_PASSWORD" app'),
    ("run.sh", "docker run -p 3306:3306 -u 1000:1000 mysql"),
    ("run.sh", "TOKEN=$(cat /run/secrets/token)"),
    ("run.sh", "docker login --password-stdin"),
    ("ci.yml", "token: ${{ secrets.GITHUB_TOKEN }}"),
    ("ci.yml", "id-token: write"),
    ("values.yaml", "existingSecret: postgres-login"),
    ("values.yaml", 'password: ""'),
    ("pod.yaml", "- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:\n      name: db\n      key: password"),
    ("chart.yaml", "kind: Secret\ndata:\n  password: {{ .Values.password | b64enc }}"),
    ("compose.yml", "POSTGRES_PASSWORD_FILE: /run/secrets/db_password"),
    (".env.example", "API_KEY=your-api-key-here\nDB_PASSWORD=\nDEBUG=true"),
    ("main.tf", "password = var.db_password"),
    ("a.md", "task-runner-for-the-nightly-build-2"),
    ("a.md", "The password is hashed, and the --password option is gone. Basic authentication stays."),
    ("a.md", "Connect with postgres://user:password@localhost:5432/db"),
    ("a.md", "Use the --password switch. Pass `1 - t` as the second argument."),
    ("a.py", '"password": "CharField",'),
    ("a.py", 'secret = "prod/db/login"'),
    ("a.py", 'prompt = "Type <secret>label</secret>"'),
    ("a.js", 'password: "required|min:8",'),
    ("a.js", 'password: "#password",'),
    ("a.js", 'store.setSecret("mySecretKey", value)'),
    ("a.js", 'key === "optOutOfRemoteConfig"'),
    ("a.js", '{ "season-pass": "standard" }'),
    ("a.yml", "secretKey: password"),
    ("nginx.conf", "proxy_pass backend;"),
    ("run.sh", "gcloud secrets versions access latest --secret=db-login"),
    ("a.php", "'password' => 'hashed',"),
    ("a.md", "Fill in the login and password fields."),
    ("pipeline.yml", "password: ((db-password))"),
]


def as_hunk(text, marker):
    return marker + text.replace("\n", "\n" + marker)


def masked_form(template, secret):
    return template.replace("§", "\n".join(MASK for _ in secret.split("\n")))


@pytest.mark.parametrize("name, template, secret", SECRETS, ids=[case[1][:40] for case in SECRETS])
def test_a_secret_is_masked_and_nothing_else(name, template, secret):
    text = template.replace("§", secret)
    expected = masked_form(template, secret)
    assert mask(text, name) == (expected, 1)
    assert mask(text) == (expected, 1)
    assert mask(expected, name) == (expected, 0)
    for marker in "+- ":
        assert mask(as_hunk(text, marker), name) == (as_hunk(expected, marker), 1)


@pytest.mark.parametrize("name, text", ORDINARY)
def test_ordinary_code_is_not_masked(name, text):
    assert mask(text, name) == (text, 0)
    assert mask(text) == (text, 0)
    for marker in "+- ":
        assert mask(as_hunk(text, marker), name)[1] == 0


def test_the_name_of_the_file_decides_what_an_unquoted_value_is():
    assert mask("password = blue_whale", "app.ini") == (f"password = {MASK}", 1)
    assert mask("password = blue_whale", "app.py") == ("password = blue_whale", 0)


def test_a_hunk_that_starts_inside_a_private_key_is_masked():
    hunk = as_hunk("\n".join([*KEY_LINES, END]), "-")
    assert mask(hunk) == (as_hunk("\n".join([MASK, MASK, MASK, END]), "-"), 1)


def test_windows_line_endings_are_kept():
    text = "\r\n".join([BEGIN, *KEY_LINES, END, f"password: {WORD}", ""])
    assert mask(text, "a.yml") == ("\r\n".join([BEGIN, MASK, MASK, MASK, END, f"password: {MASK}", ""]), 2)


@pytest.mark.parametrize(
    "path",
    """.env .env~ .env.local app/.env.production prod.env prod.env.bak secrets/db_password.txt secrets/prod/api .my.cnf
    .vault-token id_ed25519 .ssh/ /home/a/.aws/credentials .docker/config.json tls.key key.pem credentials.json
    config/secrets.yml terraform.tfstate.backup prod.tfvars serviceAccountKey.json C:\\app\\.ENV""".split(),  # noqa: SIM905
)
def test_a_secret_file_is_withheld(path):
    assert is_secret(path)


@pytest.mark.parametrize(
    "path",
    """.env.example .env.local.sample secrets/ secrets/manager.py secrets/README.md secret.go credentials.ts env.py
    .ssh/id_rsa.pub public.pem fullchain.pem docs/secrets.md .docker/Dockerfile chart/templates/secret.yaml
    terraform.tfvars.example secrets.example.yml tokenizer.json""".split(),  # noqa: SIM905
)
def test_source_code_templates_and_public_keys_are_sent(path):
    assert not is_secret(path)


LINES = [template.replace("§", secret) for _, template, secret in SECRETS] + [text for _, text in ORDINARY]
NAMES = st.sampled_from(["", "a.py", "a.yml"])


@given(st.lists(st.sampled_from(LINES) | st.text(max_size=20), max_size=8), st.sampled_from(["\n", "\r\n"]), NAMES)
def test_masking_keeps_the_lines_and_is_idempotent(lines, newline, name):
    text = newline.join(lines)
    masked, count = mask(text, name)
    assert masked.count("\n") == text.count("\n")
    assert (masked == text) == (count == 0)
    assert mask(masked, name) == (masked, 0)


@given(
    st.sampled_from(["password", "DB_PASSWORD", "clientSecret", "api_key", "GITHUB_TOKEN"]),
    st.sampled_from(['{} = "{}"', '"{}": "{}",', "{}: '{}'", '\\"{}\\": \\"{}\\"', "export {}='{}'"]),
    st.integers(24, 300),
    st.text(max_size=20),
    NAMES,
)
def test_a_random_value_under_a_telling_name_never_survives(key, form, length, above, name):
    secret = noise(length)
    assert secret[-8:] not in mask(above + "\n" + form.format(key, secret), name)[0]
