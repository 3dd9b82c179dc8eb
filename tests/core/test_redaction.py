import json

import pytest

from skillbank.core.redaction import redact, redact_document, redact_transcript

# Put together here, so that no scanner takes this file for a leak.
NOISE = "q7Zp2Lm9" + "Xc4Vb8Rt" + "1Kd6Wn3H" + "s5Jy0Fg2" + "Ue9A"


@pytest.mark.parametrize(
    ("before", "secret", "after"),
    [
        ("use ", f"ghp_{NOISE}", " for CI"),
        ("é中 then ", f"AIzaSy{NOISE[:33]}", " here"),
        ("key ", f"sk-ant-api03-{NOISE}", ""),
        ("id ", "AKIA" + "Q7ZP2LM9XC4VB8RT", "."),
        ("  DB_PASSWORD: ", "hunter", "\n"),
        ("DB_PASSWORD=", "hunter", " make run"),
        ('password = "', "correct horse", '"'),
        ('{"api_key": "', "abcd-efgh", '"}'),
        ("run --password=", "swordfish", " now"),
        ("the password is ", "tr0ub4dor", ", keep it"),
        ("the password is ", "tr0ub4dor", ". Keep it"),
        ("postgres://app:", "p@ss", "@db.example.com/app"),
        ("Authorization: Bearer ", NOISE, ""),
        ("", "-----BEGIN RSA PRIVATE" + " KEY-----\nMIIB\nxyz\n-----END RSA PRIVATE KEY-----", "\nok"),
    ],
)
def test_secrets_go_and_the_rest_stays(before, secret, after):
    assert redact(before + secret + after) == f"{before}[REDACTED]{after}"


@pytest.mark.parametrize(
    "text",
    [
        "Never log the password: hash it first.",
        "The token is refreshed hourly.",
        "Set API_KEY=$API_KEY and password=<yours>.",
        'token = os.environ["TOKEN"]',
        "Use max_tokens=4096.",
        "See https://example.com/home/about and src/home/page.tsx",
        "Commit 3f2e41625e0e64079be71cc7df37bb4e3154de5e is fine.",
        "Use sk-learn-compatible-estimators here.",
        "Store secrets in 1Password.",
        "Client(api_key=api_key, token=args.token, password=None)",
        'export API_KEY="your-key-here"',
        "Look for `-----BEGIN PRIVATE KEY-----` in the diff. The rest of the page stays.",
        "Fetch https://releases2024mirror.blob.core.windows.net/index.json first.",
    ],
)
def test_ordinary_text_stays(text):
    assert redact(text) == text


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("/home/sam/app/x.py", "~/app/x.py"),
        ("`/Users/sam.k/app`", "`~/app`"),
        (r"C:\Users\Sam K\app", r"~\app"),
        (r"c:\\users\\sam\\app", r"~\\app"),
        ("/mnt/c/Users/sam/app", "~/app"),
        ("file:///Users/sam/app", "~/app"),
        ("/root/.config", "~/.config"),
    ],
)
def test_home_folders(path, expected):
    assert redact(f"see {path}") == f"see {expected}"


def test_redacting_twice_changes_nothing():
    once = redact(f"token={NOISE} in /home/sam")
    assert redact(once) == once == "token=[REDACTED] in ~"


@pytest.mark.parametrize(
    "marked",
    [
        "Run `curl -u ci:«Qu1etHarb0r» https://ci.example.com/job` to build.",
        "curl --user 'ci:«two plain words»' localhost",
        "podman login -u ci -p «lantern» registry.example.com",
        "mysql -h db -uroot -p«lantern» shop",
        "some-tool sync -u ci -p «Qu1etHarb0r» --all",
        "keytool -list -storepass «lantern» -v",
        "deploy \\\n  --api-token \\\n  «lantern» --now",
        "htpasswd -bc users.txt ci «lantern»",
        "echo '«lantern»' | docker login --password-stdin",
        "create user ci identified by '«lantern»';",
        'session.auth = ("ci", "«lantern»")',
        "-H 'X-Vault-Token: «lantern»' localhost",
        "Send `Cookie: theme=dark; sessionid=«a91c07be44d2»` each time.",
        "Authorization: Token «a91c07be44d2»",
        "DB_PASSWORD=«Summer.Rain» make run",
        "curl -u ci:«my.pass» localhost",
        'PASSWORD="«@dminPass»"',
        "DB_PASSWORD=«!Sunshine»",
        "API_TOKEN=«ab3xxx91Kd02{L}mQ7zP»",
        "password=«пароль€123»",
        "STORAGE_KEY=«q7Zp2Lm9Xc4V»",
        "DB_PASSWORD=${DB_PASSWORD:-«lantern»}",
        "Put `ENV DB_PASSWORD «lantern»` first.",
        "Add `requirepass «Qu1etHarb0r»` to it.",
        "define('DB_PASSWORD', '«lantern»')",
        'run(["curl", "-u", "ci:«lantern»"])',
        "curl -u \\\n  ci:«lantern» localhost",
        'the password is "«waterlily»"',
        "DB_PASSWORD=«Ab1;Tail&End9» make run",
        "Server=db;Uid=sa;Pwd=«Qu1etHarb0r»;Database=shop",
        "/hook?token=«a91c07be44d2»&page=2",
        r"ADMIN_PASSWORD=\"«$ignOn4Today»\" twice",
        "Always set MAIL_PASS: «Qu1etHarb0r» in the file.",
        "<password>«lantern»</password>",
        "- name: MAIL_PASSWORD\n  value: «lantern»",
        "signingSecret = env.SIGNING ?? '«Qu1etHarb0r»'",
        "the password for the demo shop is «Qu1etHarb0r» in the tests",
        "Use the test login, **password:** «Qu1etHarb0r» for now.",
        "Its passphrase is “«plain words here»”, as before.",
        "Use «Qu1etHarb0r» as the admin password.",
        "Log in with ci / «Qu1etHarb0r» first.",
        "Das Passwort lautet «Qu1etHarb0r».",
        "数据库密码是«Qu1etHarb0r»，不要改",
    ],
)
def test_secrets_are_found_by_label_and_position(marked):
    before, _, after = marked.replace("»", "«").split("«")
    assert redact(marked.replace("«", "").replace("»", "")) == f"{before}[REDACTED]{after}"
    assert redact(f"{before}[REDACTED]{after}") == f"{before}[REDACTED]{after}"


@pytest.mark.parametrize(
    "text",
    [
        "docker run -u 1000:1000 -p 8080:80 -v data:/root/.cache app",
        "mkdir -p build/v2 && ssh -p 2222 ci@example.com",
        "mysql -u root -p shop",
        'curl -u "$USER:$PASSWORD" -H "Authorization: Bearer $TOKEN" localhost',
        "docker login --password-stdin --username ci",
        "app --password-file secrets/db2.txt --token-ttl 3600s",
        "date -u +%H:%M && pwd && ls img/*2.png",
        "def login(user: str, password: str) -> Session:",
        "connect(password=db_password, cache_key='user42list')",
        "password: form.entered, token = user.session",
        "aws sso login --profile dev2admin && docker build -t app2024q3x9 .",
        "key: ${{ runner.os }}-a1b2c3d4e5",
        'pin: "3.11"',
        "Redirect to /home/dashboard, and GET /Users/123.",
        'const THEME_KEY = "theme"',
        "initdb --auth scram-sha-256",
        "The password hash is argon2id, and the token format is JWT-v2.",
        "The password is required, and is hashed with argon2id.",
        "If the password is stale, ask for a new one.",
        "Sign tokens with RS256, and let them expire after 15min.",
    ],
)
def test_what_only_resembles_a_secret_stays(text):
    assert redact(text) == text


def test_a_document_keeps_its_samples():
    samples = "-v models:/root/.ollama /home/user/app /Users/yourname/x\nDB_PASSWORD=mypassword\nAPI_KEY=test123\n"
    assert redact_document(samples) == samples
    assert (
        redact_document("cd /home/sam/app; sshpass -p Qu1etHarb0r ssh ci") == "cd ~/app; sshpass -p [REDACTED] ssh ci"
    )


def test_json_stays_json():
    said = {"text": 'Run this:\ncurl -u ci:lantern localhost\nDB_PASS="two words"', "pin": 1234, "password": "lantern"}
    assert json.loads(redact_transcript(json.dumps(said))) == {
        "text": 'Run this:\ncurl -u ci:[REDACTED] localhost\nDB_PASS="[REDACTED]"',
        "pin": 1234,
        "password": "[REDACTED]",
    }


@pytest.mark.parametrize("secret", ["blue horse staple nine", "Zk9123456qP", "turkey-2024", "Acme-Prod-Admin-2024"])
def test_a_document_loses_what_is_no_sample(secret):
    assert redact_document(f'password="{secret}"') == 'password="[REDACTED]"'


@pytest.mark.parametrize(
    "text",
    [
        '{"name": "app"}\nUser: Set DB_PASSWORD=Qu1etHarb0r first.',
        '["--password", "Qu1etHarb0r"]',
        '{"name": "DB_PASSWORD", "value" : "Qu1etHarb0r"}\n{"password" : "Qu1etHarb0r"}\n',
    ],
)
def test_a_transcript_in_any_shape(text):
    assert redact_transcript(text) == text.replace("Qu1etHarb0r", "[REDACTED]")
