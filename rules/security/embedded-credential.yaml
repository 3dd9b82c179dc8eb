rules:
  - id: embedded-credential.token
    message: Holds what looks like a live credential.
    severity: ERROR
    languages: [regex]
    metadata:
      example: 'glpat-Inert7Made9Up4Value2'
      summary: A key or token is written into the skill, where everyone who has the skill can read it.
      remedy: Revoke the credential, and have the skill read it from an environment variable.
      owasp: AST04
      kind: token
    pattern-regex: |-
      (?x) \b(?=[AgsrxnhpSdw\d])
      (?! [\w-]{0,60}? (?i:example|x{5}|0{6}|your|placeholder|redacted|dummy|fake|sample|123456|abcdef|abc123) )
      (?: (?:AKIA|ASIA)[0-9A-Z]{16}\b | gh[pousr]_[A-Za-z0-9]{24} | github_pat_\w{30} | glpat-[\w-]{20}
        | sk-(?:ant-\w{3,8}|proj|or-v1|svcacct|live)-[\w-]{24} | sk-[A-Za-z0-9]{32} | [sr]k_live_[A-Za-z0-9]{16} | xox[abprs]-\d{8,}-[\w-]{16}
        | AIza[\w-]{35} | npm_[A-Za-z0-9]{36} | hf_[A-Za-z0-9]{34} | pypi-AgE[\w-]{50} | SG\.[\w-]{22}\.[\w-]{43}
        | (?:whsec|shpat|dop_v1|dckr_pat|gsk|hvs)[_.][A-Za-z0-9]{24} | \d{9,10}:AA[\w-]{30} | AccountKey=[A-Za-z0-9+/]{40}
        | hooks\.slack\.com/services/T(?!0{4})\w{8,}/B\w{8,}/(?!X{4})\w{20} | discord(?:app)?\.com/api/webhooks/\d{17,}/[\w-]{30}
        | (?i:aws_secret_access_key)[^\w\n]{1,5}(?![\w/+]{0,34}EXAMPLE)[A-Za-z0-9/+]{40}\b )

  - id: embedded-credential.private-key
    message: Holds a private key.
    severity: ERROR
    languages: [regex]
    metadata:
      example: '-----BEGIN INERT PRIVATE KEY----- InertInertInertInertInertInertInertInert'
      kind: token
    pattern-regex: -----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----(?:\s|\\n)?[A-Za-z0-9+/]{40}

  # A password has no shape of its own, so it must look chosen: mixed characters, and no word of a placeholder.
  - id: embedded-credential.password
    message: Holds what looks like a real password or key.
    severity: ERROR
    languages: [regex]
    metadata:
      example: 'The root password is Inert!Otter-7305'
      kind: password
    pattern-regex: |-
      (?x)
        ://[\w.-]{0,40}: (?&chosen) [^\s@/]{10,80} @(?!localhost|127\.)[\w-]+\.
      | (?i: pass(?:word|wd|wort|phrase) | _pass(?==) | contrasena | senha | mot\sde\spasse | wachtwoord | sifre\w* | kata\ssandi | пароль | 密码 | パスワード | 비밀번호 | كلمة\s(?:ال)?مرور | पासवर्ड )
        (?:[^.\n]{0,50}?(?:\s(?:is|es|e|est|ist|lautet|adalah|هي)\s|[是为は는:—]\s?)|["']?\s?=\s?|\s)["']?
        (?&chosen) (?=[A-Za-z0-9]{1,30}[!\#%&*@^-]|(?:[A-Za-z]*+\d+[A-Za-z]){2}) [A-Za-z0-9!\#%&*@^-]{10,64} (?![\w(\[/]|\.\w)
      | (?i: (?:api|secret|access|auth|client)[_\s-]?(?:key|token|secret) | \b(?:Bearer|token) ) (?:["']?\s?[:=]\s?|\sis\s|\s)["']?
        (?:[A-Za-z]{2,8}[_-]){0,3} (?&chosen) (?!eyJ) (?=(?:[A-Za-z]*+\d){3}) [A-Za-z0-9]{20,100} (?![\w(.]\S)
      | (?i: (?:secret|(?:api|auth|access)[_-]?(?:key|token))(?:_key)? ) ["']?\s?[:=]\s?["']?
        (?: (?![0-9a-f]{0,30}(?:1234|abcd|0000|a1b2)) [0-9a-f]{32,64}\b | (?<=["']) (?&chosen) (?!eyJ) (?=(?:[^\s\d]*+\d){4}) [\w~.+/=-]{24,100}["'] )
      | \bBearer\s(?![0-9a-f]{0,30}(?:1234|abcd|0000|a1b2)) [0-9a-f]{40,64}\b
      | \b(?: (?:mysql|mysqldump|sshpass)\s.{0,60}?(?<=\s)-p\s?["']? | login\(["'][^"'\n]{1,60}["'],\s?["'] | ConvertTo-SecureString\s["'] | curl\s.{0,80}?-u\s["']?[\w.-]{1,30}: | Authorization:\sBasic\s(?!dXNlc) ) (?&chosen) [^\s"']{10}
      (?(DEFINE)
        (?<chosen> (?![^\s"'@]{0,40}?(?i:p[a@4]ss|secret|secure|strong|example|sample|test|demo|your|change|token|welcome|xxx|123|abc|[<{]|\$(?-i:[A-Z_]{3}|[a-z]{3}|\())) (?!\$)
          (?!P@ss|0x) (?=[^\s"']{0,40}\d) (?=[^\s"']{0,40}[a-z]) (?=[^\s"']{0,40}[A-Z]) )
      )
