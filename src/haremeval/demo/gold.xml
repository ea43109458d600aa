<?xml version="1.0" encoding="UTF-8"?>
<!-- Invented text, model-labelled for haremeval. It is not part of any HAREM collection. -->
<colHAREM versao="haremeval-demo">
<DOC DOCID="museu" GENRE="notícia" VARIETY="pt_PT">
<P>O <ALT><EM ID="m1" CATEG="ORGANIZACAO" TIPO="INSTITUICAO" COREL="m3" TIPOREL="ocorre_em">Museu do Azulejo de Ovar</EM> | <EM ID="m2" CATEG="ORGANIZACAO" TIPO="INSTITUICAO" COREL="m3" TIPOREL="ocorre_em">Museu do Azulejo</EM> de <EM ID="m3" CATEG="LOCAL" TIPO="HUMANO" SUBTIPO="DIVISAO">Ovar</EM></ALT> reabriu <EM ID="m4" CATEG="TEMPO" TIPO="TEMPO_CALEND" SUBTIPO="DATA" TEMPO_REF="ABSOLUTO" VAL_NORM="+20190512T----E--LM-">a 12 de maio de 2019</EM>, depois de obras que custaram <EM ID="m5" CATEG="VALOR" TIPO="MOEDA">800 mil euros</EM>.</P>
<P>A primeira exposição junta painéis inspirados na <EM ID="m6" CATEG="OBRA" TIPO="REPRODUZIDA" COREL="m7" TIPOREL="obra_de">Mensagem</EM>, de <EM ID="m7" CATEG="PESSOA" TIPO="INDIVIDUAL">Fernando Pessoa</EM>, e vistas da <EM ID="m8" CATEG="LOCAL" TIPO="FISICO" SUBTIPO="AGUAMASSA">Ria de Aveiro</EM>. À entrada lê-se <OMITIDO>Welcome to the Tile Town</OMITIDO>.</P>
<P>Depois de <EM ID="m9" CATEG="LOCAL" TIPO="HUMANO" SUBTIPO="DIVISAO" COREL="m3 m10" TIPOREL="ident incluido">Ovar</EM>, a mostra percorre <EM ID="m10" CATEG="LOCAL" TIPO="HUMANO" SUBTIPO="PAIS">Portugal</EM> <EM ID="m11" CATEG="TEMPO" TIPO="DURACAO" VAL_NORM="A0M6S0D0H0M0S0">durante seis meses</EM>.</P>
</DOC>
<DOC DOCID="acordo" GENRE="notícia" VARIETY="pt_PT">
<P><EM ID="a1" CATEG="LOCAL|ORGANIZACAO" TIPO="HUMANO|ADMINISTRACAO" SUBTIPO="PAIS|">Portugal</EM> assinou o acordo <EM ID="a2" CATEG="TEMPO" TIPO="TEMPO_CALEND" SUBTIPO="DATA" TEMPO_REF="ENUNCIACAO" SENTIDO="ANTERIOR" VAL_DELTA="A0M0S0D1H0M0S0">ontem</EM>, no fim da <EM ID="a3" CATEG="ACONTECIMENTO" TIPO="ORGANIZADO" COREL="a4" TIPOREL="ocorre_em">Cimeira das Marés</EM>, em <EM ID="a4" CATEG="LOCAL" TIPO="HUMANO" SUBTIPO="DIVISAO" COREL="a5" TIPOREL="incluido">Mindelo</EM>, <EM ID="a5" CATEG="LOCAL" TIPO="HUMANO" SUBTIPO="PAIS">Cabo Verde</EM>.</P>
<P>Segundo a <ALT><EM ID="a6" CATEG="PESSOA" TIPO="CARGO">Reitora da Universidade do Sal</EM> | Reitora da <EM ID="a7" CATEG="ORGANIZACAO" TIPO="INSTITUICAO">Universidade do Sal</EM></ALT>, o texto prevê <EM ID="a8" CATEG="VALOR" TIPO="QUANTIDADE">40</EM> bolsas de <EM ID="a9" CATEG="ABSTRACCAO" TIPO="DISCIPLINA">Oceanografia</EM>.</P>
</DOC>
<DOC DOCID="viagem" GENRE="blogue" VARIETY="pt_BR">
<P>Saí de <EM ID="v1" CATEG="LOCAL" TIPO="HUMANO" SUBTIPO="DIVISAO">Belém</EM> <EM ID="v2" CATEG="TEMPO" TIPO="TEMPO_CALEND" SUBTIPO="HORA" VAL_NORM="+--------T0600E--LM-">às 6 horas</EM> e subi o <EM ID="v3" CATEG="LOCAL" TIPO="FISICO" SUBTIPO="AGUACURSO">Amazonas</EM> com um livro de <EM ID="v4" CATEG="PESSOA" TIPO="INDIVIDUAL">Machado de Assis</EM> na mochila.</P>
<P>No barco, um rádio tocava <EM ID="v5" CATEG="PESSOA|OBRA" TIPO="INDIVIDUAL|REPRODUZIDA">Pixinguinha</EM>. Chegamos a <EM ID="v6" CATEG="LOCAL" TIPO="HUMANO" SUBTIPO="DIVISAO">Santarém</EM> a tempo da <EM ID="v7" CATEG="ACONTECIMENTO" TIPO="ORGANIZADO" COREL="v6" TIPOREL="ocorre_em">Festa das Redes</EM>. Valeu a pena!</P>
</DOC>
</colHAREM>
