"""Common English nicknames. Rare and far-fetched ones are left out, as each costs precision."""

from collections import defaultdict
from functools import cache

# A starred nickname is often a name in its own right: John may be called Jack, but a Jack need not be a John.
_TABLE = """
abigail abby abbie; abraham abe; albert al* bert*; alexander alex; alexandra alex*; alfred alf alfie fred*;
amanda mandy; andrew andy drew*; angela angie; ann annie*; anne annie*; anthony tony; antony tony*;
archibald archie; arnold arnie; arthur art artie; barbara barb; benjamin ben benny benj; bernard bernie;
beverly bev; bradley brad; calvin cal; catherine cathy cathie kate* katie* cate; charles charlie chuck chas;
christina tina*; christine chrissie; christopher chris; clifford cliff; constance connie;
cynthia cindy; daniel dan danny; david dave davey; deborah deb debbie debby; debra deb debbie; dennis denny;
donald don donnie; dorothy dot dottie; douglas doug; edward ed eddie ted* ned* edw; edwin ed* eddie*;
elisabeth liz* beth*; elizabeth liz lizzie beth* betsy*; eugene gene; frances fran; francis frank*;
franklin frank*; frederick fred freddie freddy; gabriel gabe; geoffrey geoff; george geo; gerald gerry jerry*;
gillian gill; gregory greg; harold hal*; henry hank; herbert herb; jacob jake;
jacqueline jackie; james jim jimmy jimmie jas; jeffery jeff; jeffrey jeff; jennifer jen jenn jenny;
jerome jerry*; jessica jess; john johnny johnnie jack*; jonathan jon; joseph joe joey; joshua josh;
judith judy; katharine kate* kathy*; katherine kathy kate katie; kathleen kathy; kathryn kathy kate* katie*;
kenneth ken kenny; kimberly kim; laurence larry; lawrence larry; leonard len lenny; louis lou;
margaret maggie peggy meg* marge; martin marty; matthew matt; melvin mel; michael mike mick mickey*;
mitchell mitch; nathan nate; nathaniel nate nat*; nicholas nick; norman norm; oliver ollie; pamela pam;
patricia patty patti trish tricia; patrick pat paddy; penelope penny; peter pete; philip phil;
phillip phil; randall randy; raymond ray; rebecca becky becca; reginald reg reggie;
richard dick rick rich richie ricky; robert bob bobby rob robbie robt; rodney rod; ronald ron ronnie;
russell russ; samantha sam*; samuel sam sammy saml; sandra sandy; sidney sid; stanley stan; stephanie steph;
stephen steve; steven steve; stuart stu; susan sue susie; suzanne sue* suzy; terence terry; teresa terri;
theodore ted theo teddy; theresa terri; thomas tom tommy thos; timothy tim timmy; valerie val; victor vic;
victoria vicky vicki; vincent vince; virginia ginny; walter walt; wesley wes;
william bill billy will willie wm; zachary zach zack
"""


def other_forms(given: str) -> tuple[str, ...]:
    """What else a bearer of this folded given name may be called."""
    return _relations()[0].get(given, ())


def names_called(word: str) -> tuple[str, ...]:
    """The given names that have `word` among their other forms."""
    return _relations()[1].get(word, ())


@cache
def _relations() -> tuple[dict[str, tuple[str, ...]], dict[str, tuple[str, ...]]]:
    forms: dict[str, tuple[str, ...]] = defaultdict(tuple)
    for formal, *nicknames in map(str.split, _TABLE.split(";")):
        for nickname in nicknames:
            forms[formal] += (nickname.rstrip("*"),)
            if not nickname.endswith("*"):
                forms[nickname] += (formal,)
    bearers: dict[str, tuple[str, ...]] = defaultdict(tuple)
    for given, others in forms.items():
        for other in others:
            bearers[other] += (given,)
    return forms, bearers
