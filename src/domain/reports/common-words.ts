import { FOREIGN_FUNCTION_WORDS } from "./function-words.ts";
import { stem } from "./parse-text.ts";
import { UNSPACED, wordKey } from "./words.ts";

/** Words that anyone's report, courtesy, form or error message is made of. Those of up to three letters are left out. */
const STOCK = `able about above accept access account across action actual actually added adding additional address
  advance advice affect after again against agree ahead allow almost along already also alternative although always
  another answer anybody anymore anyone anything anyway apologies apparently appear applicable application applied
  apply appreciate appropriate arent argument around asked asking attach attempt automatically available avoid away
  awesome back based basically because become been before begin behavior behaviour being believe below best better
  between blank both break bring broke broken browser bugs build built button call came cannot cant care carefully case
  cause certain chance change check cheers choose clear clearly click client close code come command comment commit
  complete completely concise conduct config configuration confirm connect connection consider console contact contain
  content context continue contribute contributing correct correctly could couldnt couple course crash create current
  currently data date days dear debug default definitely delete denied describe description desktop detail device didnt
  different directly directory disable discussion display documentation docs does doesnt doing done dont down download
  duplicate during each earlier easy edit either else email empty enable encounter enough ensure enter entire
  environment error especially even ever every everybody everyone everything exact exactly example except exception
  exist expect experience experiencing explain export face facing fact fail failure false fast feature feedback feel
  field figure file fill filing find fine finish first fixed fixes fixing folder follow form forward found free fresh
  from frustrated full function further gave general getting give given glad goes going gone good great guess guide
  guideline guys half handle hang happen happy hard have havent having hear hello help helpful here heres hint hope
  hopefully hour however idea image implement import important include incorrect indeed info information input inside
  install installation instance instead instruction interest internal into invalid isnt issue item itself just keep kind
  kindly knew know known large last later latest launch least leave left less lets level like likely limit line link
  list little load local login logs long longer look lost lots love luck machine made main maintainer make making manage
  many matter maybe mean mention menu merge message method might mind mine minimal minute missing mobile mode moment month
  more morning most move much multiple must myself name necessary need network never newer next nice none normal note
  nothing notice null number object occur occurred often okay older once only open operating operation option order
  original other otherwise output over package page part pass password past paste patch path people perhaps permission
  person phone place plan platform please point possible possibly post prefer press pretty previous previously probably
  problem process program progress project proper properly properties property propose provide pull question quick
  quickly quite random rather reach read ready real really reason receive recent recently refuse regard regression
  reinstall relate release relevant remove reopen replace replies reply report repo repository repro reproduce
  reproducible reproduction request require resolve respond response rest restart result return review right running runs
  said same sample save saying says screen screenshot scroll search second section seeing seem seen select send sense
  sent server service session setting setup several share short should shouldnt show shown side sign similar simple
  simply since site situation slow small software solution solve some somebody somehow someone something sometimes
  somewhere soon sorry sort sound source specific stable stack stale start state status step still stop stuck stuff submit
  success successfully such suggest suggestion summary support suppose sure switch system take taking talk team tell
  template test text than thank that thats their them then there theres these they theyre thing think this those though
  thought three through ticket time title today told took topic total trace tried tries triage trouble troubleshooting
  true trying turn twice type unable undefined under understand unexpected unfortunately unknown unless until update
  upgrade upload upon used useful user uses using usual usually valid value verify version very view wait want warning
  wasnt website week welcome well went were weve what whatever whats when whenever where whether which while whole whose
  will willing window wish with within without wonder wont word work workaround worse would wouldnt write written wrong
  wrote year yesterday youd youll your youre yourself youve
  absolutely amazing annoying approach assume aware badly blocker bother bump chat clue concern confuse convenient
  curious deal decide depend difference difficult doubt drive effort eventually fair familiar fantastic favor finally
  focus forget forgot fully head high hold honest honestly imagine immediately improve improvement intend lately
  learn live mistake mostly near nobody obvious obviously opinion overall perfect perfectly personal personally pick play
  plus priority push raise realize reasonable recommend remember ridiculous rule safe serious seriously single speak
  spend spent stand stay strange strong stupid suddenly super surprise suspect terrible therefore together tomorrow
  totally unclear urgent useless waste watch weird wonderful world worry worth yeah
  android chrome debian edge firefox iphone linux macos node python safari ubuntu
  mismo misma también tampoco alguien ayuda solución versión error pasa antemano muchas saludos última sigue aquí
  mesmo mesma também alguém ajuda solução versão acontece aqui ainda
  même aussi chez quelquun aide avance beaucoup toujours dernière cordialement jai cest
  gleiche gleichen selbe dasselbe jemand hilfe lösung voraus vielen dank leider hier grüße neueste
  stesso stessa anche qualcuno aiuto soluzione versione anticipo mille
  такая такой самая тоже также ктонибудь помогите решение версия заранее
  저도 같은 동일한 문제가 문제 있습니다 발생합니다 감사합니다 안녕하세요 오류가 확인 부탁드립니다`;
const COMMON_HAN = new Set(
  `的一是不了在有人我你您他她它们們这這那个個也都就还還又很太真好对對没沒无無法能会會可以要想请請问問题題同样樣相遇到碰出现現发發生
  情况況错錯误誤报報失败敗提示显顯解决決办辦方案怎么麼什为為何如果但和与與或及吗嗎呢吧啊谢謝感帮幫忙助麻烦煩希望支持援修复復複更新版本最
  使用打开開关關闭閉点點击擊后後前时時候之中上下里裡来來去过過再次重试試启啟动動安装裝设設置系统統应應程序软軟件功文页頁面登录錄正常异異
  预預期结結果行步骤驟描述环環境信息日志操作已经經然依仍直看知道说說大家多少些所需得着把被从從给給今天私願致宜確認`,
);
const COMMON = new Set([...STOCK.split(/\s+/), ...FOREIGN_FUNCTION_WORDS].map((word) => stem(wordKey(word))));
const IS_CHARACTER = new RegExp(`^[${UNSPACED}]`, "u");

/** The weight of a word that says something of its writer. A common word weighs 1. */
export const TELLING = 4;

/** How unlikely it is that two people both wrote this word by chance. */
export function weightOf(key: string): number {
  if (IS_CHARACTER.test(key)) return /\p{sc=Han}/u.test(key) && !COMMON_HAN.has(key) ? TELLING / 2 : 1;
  return key.length <= 3 || /^v?\d+$/.test(key) || COMMON.has(stem(key)) ? 1 : TELLING;
}
