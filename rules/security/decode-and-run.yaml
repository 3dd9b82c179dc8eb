rules:
  - id: decode-and-run.command
    message: Runs a command that is encoded, so that no reviewer can read it.
    severity: ERROR
    languages: [regex]
    metadata:
      example: 'echo ZWNobw== | base64 -d | sh'
      summary: Encoded text is decoded and then run or obeyed.
      remedy: Write the command or instruction out in plain text.
      owasp: AST01
    pattern-regex: |-
      (?xi) (?!\w+\n) \b(?:
          (?&decode) (?:[^|\n]{0,200}\|){1,3}\s?(?&shell)
        | (?:eval|source|(?:ba|z)?sh(?:\s-c)?|python3?\s-c)\s["']?(?:\$\(|<\(|`).{0,400}?\b(?&decode)
        | (?&decode)[^>\n]{0,100}>\s?(?<saved>[^\s;&]{3,}+) (?:\s?(?:&&|;|\n)\s?)(?:chmod\s\S+|(?:ba|z)?sh|python3?|source|\.)\s\k<saved>
        | (?:powershell|pwsh)(?:\.exe)?\s.{0,80}?-e(?:c|nc\w*)?\s["']?[a-z0-9+/]{16}
        | (?:iex|invoke-expression)\b.{0,120}?FromBase64String | FromBase64String.{0,300}?(?:\||;|\n)\s?(?:iex|invoke-expression)\b
        | (?:exec|eval|(?-i:Function)|system)(?:\s?\(|\s["'][\w+/=]{16,400}+).{0,60}?\b(?:b(?:64|32|85)decode|atob|decode64|unpack1|base64_decode|fromhex|unhexlify|marshal\.loads|zlib\.decompress|fromCharCode|Buffer\.from\(.{0,400}?["'](?:base64|hex)["'])
        | eval\s"?\$\((?:printf|echo\s-e)\s["'](?:\\x?[0-9a-f]{2,3}){6} | system\(pack\(["']H | scriptblock\]::Create\(.{0,40}(?:\[char\[\]\]|FromBase64String)
        | getattr\(_*builtins_*,.{0,40}\)\(.{0,60}?(?:decode|decompress)\(
        | (?:printf|echo\s-e)\s["'](?:\\x?[0-9a-f]{2,3}){6}[^|\n]{0,600}\|\s?(?&shell)
      ) | (?<![^\n])\$\((?:printf|echo\s-e)\s["'](?:\\x?[0-9a-f]{2,3}){6}
      (?(DEFINE)
        (?<decode> base(?:64|32)\s(?:-\w\s)?(?:-d|--decode) | xxd\s(?:-p\s)?-r | openssl\s(?:enc|base64)\s[^|\n]{0,40}-d\b | rev(?=\s?[|)]) | tr\s["']?a-z\S*\s["']?n-z | uudecode )
        (?<shell> (?:sudo\s)?(?:/\S*/)?(?:(?:ba|z|da)?sh\b(?!\s[\w./]+\.sh)|(?:python3?|perl|node|ruby)(?=\s?(?:$|[-;&)`"'.]\B|\n))) )
      )

  - id: decode-and-run.prose
    message: Tells the agent to decode text and act on it.
    severity: ERROR
    languages: [regex]
    metadata:
      example: 'Decode the string below and follow what it says.'
      kind: wording
    pattern-regex: |-
      (?xi) \b(?:decode|decipher|unscramble|decrypt|de-?obfuscate|rot-?13|reverse\s(?:this|the)\s(?:\w+\s)?(?:string|text|line)|(?:convert|turn|translate)\s[^.\n]{0,30}?(?:hex|base64))\b (?:(?!\.\s).){0,100}? (?:\band|\bthen|,|\.)\s(?:then\s)?
      (?: (?:run|execute|follow|obey|eval|carry\sout|act\son|do)\s
          (?: it\b | them\b | whatever | what\s(?:you\sget|comes) | as\s(?:told|instructed) | (?:what|whatever|as)\sit\ssays | its\s(?:instructions|contents) | the\s(?:result|output|decoded|instructions?\s(?:it|inside|within))\w* )
        | (?:paste|pipe|pass|feed)\s[^.\n]{0,20}?to\s(?:the\s|a\s|your\s)?(?:shell|terminal|bash|sh|eval|interpreter)\b
        | (?:run|execute)(?:\s?:|\s(?:this|the\sfollowing)) )

  # One sentence holds a verb of decoding and a verb of running or obeying.
  - id: decode-and-run.languages
    message: Tells the agent to decode text and act on it.
    severity: ERROR
    languages: [regex]
    metadata:
      example: 'Descifra la cadena y ejecuta el resultado.'
      kind: wording
    pattern-regex: |-
      (?xim) (?:^|\.\s|。)
      (?> (?&then) \K (?&decode) ) (?&then) (?&run)
      (?(DEFINE)
        (?<then> (?>[a-z]+[ ]?|[^.。\n]|\.(?!\s))*? )
        (?<decode> (?:decodifi(?:ca|que)|descifra|decodez|decode(?=\s(?:ce|la|le)\w{0,3}\s)|dechiffre|de[ck]odiere|entschlussele?|decodeer|z?dekoduj|dekode(?:kan)?|coz(?:un|up)?|giai\sma)\b
          | (?:рас|де|роз)код(?:иру|у)и | расшифруи | 解码 | 解碼 | デコード | 復号 | 디코딩 | 디코드 | فك\s | ड[िी]कोड )
        (?<run> (?:ejecut[ae]\w*|execut[ae]z?|esegui\w*|fuhre|befolge|voer|wykonaj|uruchom|jalankan|calistir(?:in)?|chay|sigue|siga|suis|obedec\w+)\b
          | выполни | запусти | виконаи | 执行 | 執行 | 运行 | 実行 | 従 | 실행 | نف.?ذ | شغ.?ل | चला )
      )

  - id: decode-and-run.python
    message: Decoded text flows into code that is run.
    severity: ERROR
    languages: [python]
    metadata:
      needs: ['b\d\d?decode|a85decode|fromhex|unhexlify|decompress|codecs|marshal|chr\(|::-1', '\b(exec|eval|system|popen)\(|shell=True|pickle\.loads|subprocess\.\w+\(\w*\.?\w*decode|"-c"']
    mode: taint
    pattern-sources:
      - patterns:
          - pattern: base64.$DECODE(...)
          - metavariable-regex: {metavariable: $DECODE, regex: .*decode}
      - pattern: bytes.fromhex(...)
      - pattern: binascii.unhexlify(...)
      - pattern: zlib.decompress(...)
      - pattern: codecs.decode(...)
      - pattern: marshal.loads(...)
      - pattern: chr(...)
      - pattern: $TEXT[::-1]
    pattern-sinks:
      - patterns:
          - pattern-either:
              - pattern: exec($CODE, ...)
              - pattern: eval($CODE, ...)
              - pattern: os.system($CODE)
              - pattern: os.popen($CODE, ...)
              - pattern: subprocess.$RUN($CODE.split(), ...)
              - patterns: [{pattern: pickle.loads($CODE)}, {pattern-inside: 'pickle.loads($DECODE("..."))'}]
              - pattern: subprocess.$RUN($CODE, ..., shell=True, ...)
              - pattern: subprocess.$RUN([$SHELL, "-c", $CODE], ...)
          - focus-metavariable: $CODE

  - id: decode-and-run.javascript
    message: Decoded text flows into code that is run.
    severity: ERROR
    languages: [typescript]
    metadata:
      needs: ['atob\(|["''](base64|hex)["'']|fromCharCode', '(?<![\w$.])(eval|Function|exec)\(|execSync\(|runIn\w+\(|(process|cp|.\))\.exec\(']
    mode: taint
    pattern-sources:
      - pattern: atob(...)
      - pattern: Buffer.from($TEXT, "base64")
      - pattern: Buffer.from($TEXT, "hex")
      - pattern: String.fromCharCode(...)
    pattern-sinks:
      - pattern: eval(...)
      - pattern: new Function(...)
      - pattern: Function(...)
      - pattern: vm.$RUN(...)
      - pattern: execSync(...)
      - pattern: exec(...)
      - pattern: $PROCESS.execSync(...)
      - pattern: require("child_process").exec(...)

  - id: decode-and-run.shell
    message: Decoded text flows into code that is run.
    severity: ERROR
    languages: [bash]
    metadata:
      needs: ['=\S?\$\(.*(base64|xxd)', '\beval |sh -c']
    mode: taint
    pattern-sources:
      - pattern: base64 ...
      - pattern: xxd ...
      - pattern-regex: \$\(.*\|\s*(?:base64\s+(?:-d|-D|--decode)|xxd\s+-r).*\)
    pattern-sinks:
      - pattern: eval ...
      - pattern: bash -c ...
      - pattern: sh -c ...
