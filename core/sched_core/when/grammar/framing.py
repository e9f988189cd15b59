"""The words around a request that are no part of the task: "please", "remind me", 设置一个定时任务."""

from sched_core.when.grammar.parts import Frame
from sched_core.when.grammar.rules import words

_POLITE, _OPENING, _CLOSING = Frame(), Frame(closes=False), Frame(opens=False)
_REMINDER, _KEPT_REMINDER = Frame(reminder=True), Frame(reminder=True, kept=True)
# "Notify me at 5" is a reminder; "check the site and notify me" is work to be done.
_NOTICE = Frame(reminder=True, closes=False)

_CREATE = (
    r"(?:set(?: up)?|create|add|make|schedule|put|give|send|shoot|drop|leave)(?: me)?(?: an?)?"
    r"(?: new| recurring| quick)?"
)

ENGLISH = [
    words(
        r"(?:remind|nudge|nag|bug|poke|buzz) (?:me|us)(?: again)?|reminder:"
        r"|remind(?= (?:at|in|on|every|to)\b)",
        _REMINDER,
    ),
    words(r"(?:ping|alert|notify|message|text) (?:me|us)(?! (?:the|if|when|with|a|an|my)\b)", _NOTICE),
    words(
        r"tell (?:me|us)(?= to\b)|let me know(?= to\b)|(?:don'?t|do not) (?:let me )?forget"
        r"|remember(?= to\b)",
        _REMINDER,
    ),
    words(
        rf"(?:{_CREATE} |(?:i need|i want|i'd like|can i get) an? |^)(?:reminder|alarm|timer|nudge"
        rf"|alert(?! me| us))(?: for)?",
        _REMINDER,
    ),
    words(
        r"tell me(?= (?:at|in|on|every|tomorrow|tonight)\b(?:(?! (?:how|what|the|if|whether) ).){0,40}? to )", _REMINDER
    ),
    words(r"i(?:'d| would) like to be reminded|i (?:want|need) to be reminded", _REMINDER),
    words(r"wake (?:me|us)(?: up)?|remind (?:everyone|everybody|the (?:team|group))", _KEPT_REMINDER),
    words(rf"{_CREATE}(?: scheduled| cron)? (?:task|job)(?: for| that runs| to run)?", _OPENING),
    words(r"please|pls|plz", _POLITE),
    words(
        r"kindly|hey|hi|ok|okay|(?:can|could|would|will) (?:you|u)"
        r"|i(?:'d like| would like| want| need) you to|make sure to",
        _OPENING,
    ),
    words(r"thanks|thank you|thx|for me", _CLOSING),
]

_CREATE_ZH = "(?:设置|设定|设|创建|新建|建|添加|加|定|订|安排|来)(?:一下|一?个|一条)?"

CHINESE = [
    words(
        "(?:提醒|提示|叫|喊|催)(?:一?下)?(?:我们|我|咱们|俺)(?:一下(?!午)|一声|下(?=$|[,。今明后每\\d])|一次)?",
        _REMINDER,
    ),
    words("通知(?:一下)?我(?:一下|一声)?", _NOTICE),
    words("发[个条]?消息提醒我|提醒(?:一下|一次)?(?=$|[,。:】\\]今明后每\\d])|(?:给我)?发个?提醒", _REMINDER),
    words("记得|记着|别忘了|别忘记|不要忘了|不要忘记", _REMINDER),
    words(f"{_CREATE_ZH}(?:定时)?(?:提醒|闹钟|闹铃)|的(?:提醒|闹钟|闹铃)", _REMINDER),
    words("叫醒我|提醒(?:一下)?(?:大家|所有人|全员|团队)?", _KEPT_REMINDER),
    words(f"{_CREATE_ZH}(?:定时|计划|周期)?任务|的?定时任务|(?:设置|设定|创建|[设定])(?:一个|个)", _POLITE),
    words(
        "请你?(?![假客求教款])|麻烦你?|劳驾|拜托你?|帮我|帮忙|你好|嘿"
        "|(?:你)?(?:能不能|可不可以|能否|可以|能(?=在|帮))|我(?:想|希望|需要)[让请]?你",
        _OPENING,
    ),
    words(
        "给我(?=设|定|创|建|加)|以后(?=每)|今后(?=每)|到时候?(?=记|提|叫)|再(?=提醒|叫)|定时(?=提醒)"
        "|(?:提醒)?内容[是为:]",
        _POLITE,
    ),
    words("谢谢你?|多谢|谢了|好吗|好么|好不好|可以吗|行吗|[吗吧哦哈啊呀呗啦]", _CLOSING),
]
